/* copied_stack LIBRARY: copies its registers and stack below a function of
   LIBRARY, returns and unloads it.  Then it walks all of the copy and a part
   of it, with nothing but the objects' files.  */

#include "unwind/walk.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum
{
  MAX_FILES = 16,
  LARGE_FRAME = 8192
};

static struct file
{
  struct code_range range;
  const uint8_t *code;
  struct unwind_tables tables;
} files[MAX_FILES], *files_end = files;

static uintptr_t values[REGISTER_COUNT], top;
static uint8_t copy[64 * 1024];
static const char *library_name;

static int
add_file (struct dl_phdr_info *info, size_t size, void *program)
{
  int fd = open (*info->dlpi_name ? info->dlpi_name : program, O_RDONLY);
  if (fd < 0)
    return 0;
  size = lseek (fd, 0, SEEK_END);
  const uint8_t *bytes = mmap (NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
  struct file *file = files_end++;
  unwind_tables_in_file (&file->tables, info->dlpi_addr, info->dlpi_phdr,
                         info->dlpi_phnum, bytes, size);
  for (int i = 0; i < info->dlpi_phnum; i++)
    {
      const ElfW (Phdr) *segment = &info->dlpi_phdr[i];
      uintptr_t start = info->dlpi_addr + segment->p_vaddr;
      if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
        continue;
      file->range
          = (struct code_range){ start, start + segment->p_filesz, file };
      file->code = bytes + segment->p_offset;
    }
  return files_end == files + MAX_FILES;
}

static struct code_range
find (struct address_space *space, uintptr_t address)
{
  (void)space;
  for (struct file *file = files; file < files_end; file++)
    if (address >= file->range.start && address < file->range.end)
      return file->range;
  return (struct code_range){ 0 };
}

static const struct unwind_tables *
hold (void *file)
{
  return &((struct file *)file)->tables;
}

static size_t
read_code (struct memory *memory, uintptr_t address, void *to, size_t size)
{
  struct code_range range = find (NULL, address);
  const struct file *file = range.object;
  (void)memory;
  if (!file)
    return 0;
  struct memory code
      = { range.start, range.end - range.start, file->code, NULL };
  return memory_copy (&code, address, to, size);
}

__attribute__ ((noinline)) int
take_copy (void)
{
  static ucontext_t context;
  getcontext (&context);
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    memcpy (&values[number], (char *)&context + context_offset (number),
            sizeof *values);
#ifdef __aarch64__
  /* Here getcontext saves its return address, but no program counter.  */
  values[PC_REGISTER] = values[RETURN_REGISTER];
#endif
  memcpy (copy, (void *)values[STACK_REGISTER], top - values[STACK_REGISTER]);
  return 0;
}

__attribute__ ((noinline)) int
large (int (*pass_through) (int (*) (void)))
{
  volatile char buffer[LARGE_FRAME];
  buffer[0] = (char)pass_through (take_copy);
  return buffer[0];
}

static void
walk_copy (size_t size)
{
  static struct rule_cache rules;
  static struct stack stack;
  struct memory data = { values[STACK_REGISTER], size, copy, NULL };
  struct memory code = { .read = read_code };
  struct address_space space
      = { .stack = &data, .code = &code, .find = find, .hold = hold };
  walk_interrupted (&rules, &space, values, &stack);
  printf ("%s ", stack.end == GMON_WALK_WHOLE ? "whole" : "cut");
  for (size_t i = 0; i < stack.depth; i++)
    {
      Dl_info info;
      printf ("%s;", !dladdr ((void *)stack.frames[i].address, &info)
                         ? library_name
                     : info.dli_sname ? info.dli_sname
                                      : "?");
    }
  printf ("\n");
}

int
main (int argc, char **argv)
{
  void *library = argc == 2 ? dlopen (argv[1], RTLD_NOW) : NULL;
  if (!library)
    return 1;
  top = (uintptr_t)argv;
  library_name = basename (argv[1]);
  dl_iterate_phdr (add_file, argv[0]);
  large (dlsym (library, "pass_through"));
  dlclose (library);
  walk_copy (top - values[STACK_REGISTER]);
  walk_copy (LARGE_FRAME / 2);
  return 0;
}

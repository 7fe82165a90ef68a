#include "libmcount/objects/identity.h"

#include "gmon/cursor.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/kernel.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"
#include "libmcount/objects/file.h"

#include <fcntl.h>
#include <linux/limits.h>

struct mapped_elf
mapped_elf_at (const ElfW (Ehdr) * header)
{
  struct mapped_elf elf
      = { 0, header, (const void *)((const char *)header + header->e_phoff),
          header->e_phnum };
  const ElfW (Phdr) *first = find_segment (&elf, PT_LOAD);
  if (first)
    elf.bias = (uintptr_t)header - (first->p_vaddr - first->p_offset);
  return elf;
}

const ElfW (Phdr) * find_segment (const struct mapped_elf *elf, uint32_t type)
{
  for (size_t i = 0; i < elf->segment_count; i++)
    if (elf->segments[i].p_type == type)
      return &elf->segments[i];
  return NULL;
}

static void
read_notes (struct object *model, const ElfW (Phdr) * segment)
{
  struct gmon_object *facts = &model->facts;
  const void *start = (const void *)(facts->bias + segment->p_vaddr);
  struct cursor in = cursor_over (start, segment->p_filesz);
  size_t alignment = segment->p_align == 8 ? 8 : 4;
  if (!is_readable ((uintptr_t)start))
    return;
  while (cursor_left (&in))
    {
      uint32_t name_size = cursor_u32 (&in), size = cursor_u32 (&in);
      uint32_t type = cursor_u32 (&in);
      const uint8_t *name = cursor_bytes (
          &in, round_up (12 + (size_t)name_size, alignment) - 12);
      const uint8_t *id = cursor_bytes (&in, size);
      if (in.failed)
        return;
      model->is_go |= name_size >= 3 && !memcmp (name, "Go", 3);
      if (type == NT_GNU_BUILD_ID && name_size == 4 && !memcmp (name, "GNU", 4)
          && size <= GMON_BUILD_ID_MAX && !facts->build_id_size)
        {
          memcpy (facts->build_id, id, size);
          facts->build_id_size = size;
        }
      cursor_bytes (&in, round_up (size, alignment) - size);
    }
}

/* Take PATH's text from a system call that returned LENGTH bytes of it.  */
static bool
accept_path (struct text *path, long length)
{
  bool good = length > 0 && path->start[0] == '/';
  text_cut (path, good ? length : 0);
  return good;
}

static bool
read_link (struct text *path, const char *link)
{
  return accept_path (path, SYSCALL (readlinkat, AT_FDCWD, link, path->start,
                                     path->capacity - 1));
}

/* Symbolic links stay as they are: users know a library by its link's name. */
static void
make_absolute (struct text *path, const char *name)
{
  /* A descriptor's name means nothing once the process has ended.  */
  if ((after_prefix (name, "/proc/") || after_prefix (name, "/dev/fd/"))
      && read_link (path, name))
    return;
  if (name[0] != '/'
      && accept_path (path, SYSCALL (getcwd, path->start, path->capacity) - 1)
      && path->length > 1)
    text_add (path, "/");
  while (after_prefix (name, "./"))
    name += 2;
  text_add (path, name);
}

static void
find_executable (struct text *path)
{
  /* Without an interpreter, the kernel's executable is ld.so itself, which
     has put the program's name into AT_EXECFN.  */
  const char *name = (const char *)auxiliary_value (AT_EXECFN);
  if ((!auxiliary_value (AT_BASE) || !read_link (path, "/proc/self/exe"))
      && name)
    make_absolute (path, name);
}

static void
read_segments (struct object *model, const struct mapped_elf *elf)
{
  struct gmon_object *facts = &model->facts;
  facts->start = UINTPTR_MAX;
  for (size_t i = 0; i < elf->segment_count; i++)
    {
      const ElfW (Phdr) *segment = &elf->segments[i];
      uintptr_t start = elf->bias + segment->p_vaddr;
      if (segment->p_type == PT_NOTE)
        read_notes (model, segment);
      if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
        continue;
      if (start < facts->start)
        facts->start = start;
      if (start + segment->p_memsz > facts->end)
        facts->end = start + segment->p_memsz;
    }
}

bool
identify_object (struct object *model, const struct mapped_elf *elf,
                 const char *name, uint32_t flags)
{
  static char buffer[PATH_MAX];
  struct text path = TEXT_IN (buffer);
  *model = (struct object){ .is_runtime = !name,
                            .path = buffer,
                            .header = elf->header,
                            .facts = { .flags = flags, .bias = elf->bias } };
  const ElfW (Phdr) *dynamic = find_segment (elf, PT_DYNAMIC);
  if (dynamic)
    model->dynamic_entries = (const void *)(elf->bias + dynamic->p_vaddr);
  read_segments (model, elf);
  model->start = model->facts.start;
  model->end = model->facts.end;
  unwind_tables_init (&model->tables, elf->bias, elf->segments,
                      elf->segment_count);
  if (!name || flags & GMON_OBJECT_VDSO)
    text_add (&path, name ? name : "");
  else
    {
      if (*name)
        make_absolute (&path, name);
      else
        find_executable (&path);
      examine_file (model, after_prefix (name, "/") ? name : buffer);
    }
  return model->start < model->end;
}

#include "gprof-multi/run/executable.h"

#include "gprof-multi/support/memory.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

/* This program's own header, by courtesy of the linker.  */
extern const ElfW (Ehdr) __ehdr_start __attribute__ ((visibility ("hidden")));

enum
{
  MOST_DYNAMIC_ENTRIES = 256
};

static bool
read_at (int file, void *to, size_t size, uint64_t offset)
{
  return pread (file, to, size, (off_t)offset) == (ssize_t)size;
}

/* Like a static PIE, ld.so has no interpreter; unlike one, it has a name.  */
static bool
has_soname (int file, uint64_t offset)
{
  ElfW (Dyn) entry;
  for (size_t i = 0; i < MOST_DYNAMIC_ENTRIES; i++)
    {
      if (!read_at (file, &entry, sizeof entry, offset + i * sizeof entry)
          || entry.d_tag == DT_NULL)
        break;
      if (entry.d_tag == DT_SONAME)
        return true;
    }
  return false;
}

static bool
has_go_note (int file, const ElfW (Phdr) * segment)
{
  /* The note's type, which is that of a build ID, and its name.  */
  static const char mark[] = "\4\0\0\0Go\0";
  char notes[256];
  size_t size
      = segment->p_filesz < sizeof notes ? segment->p_filesz : sizeof notes;
  return read_at (file, notes, size, segment->p_offset)
         && memmem (notes, size, mark, sizeof mark);
}

static enum executable_kind
inspect_segments (int file, const ElfW (Ehdr) * header, struct executable *out)
{
  bool is_dynamic = false;
  for (size_t i = 0; i < header->e_phnum; i++)
    {
      ElfW (Phdr) segment;
      if (!read_at (file, &segment, sizeof segment,
                    header->e_phoff + i * sizeof segment))
        return EXECUTABLE_UNKNOWN;
      if (segment.p_type == PT_NOTE)
        out->is_go = out->is_go || has_go_note (file, &segment);
      else if (segment.p_type == PT_DYNAMIC)
        is_dynamic = is_dynamic || has_soname (file, segment.p_offset);
      else if (segment.p_type == PT_INTERP)
        {
          is_dynamic = true;
          if (segment.p_filesz < sizeof out->interpreter)
            read_at (file, out->interpreter, segment.p_filesz,
                     segment.p_offset);
        }
    }
  if (header->e_phnum == 0)
    return EXECUTABLE_UNKNOWN;
  return is_dynamic ? EXECUTABLE_DYNAMIC : EXECUTABLE_STATIC;
}

static enum executable_kind
inspect_file (int file, struct executable *out)
{
  union
  {
    ElfW (Ehdr) header;
    char text[257]; /* The kernel reads 256 bytes of a script.  */
  } start = { .text = "" };
  if (read (file, &start, sizeof start.text - 1) < 2)
    return EXECUTABLE_UNKNOWN;

  if (strncmp (start.text, "#!", 2) == 0)
    {
      const char *name = start.text + 2 + strspn (start.text + 2, " \t");
      memcpy (out->interpreter, name, strcspn (name, " \t\n"));
      return EXECUTABLE_SCRIPT;
    }
  if (strncmp (start.text, ELFMAG, SELFMAG) != 0)
    return EXECUTABLE_UNKNOWN;
  if (start.header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS])
    return EXECUTABLE_OTHER_CLASS;
  if (start.header.e_machine != __ehdr_start.e_machine)
    return EXECUTABLE_OTHER_CPU;
  return inspect_segments (file, &start.header, out);
}

void
executable_inspect (const char *path, struct executable *executable)
{
  *executable = (struct executable){ .kind = EXECUTABLE_UNKNOWN };
  struct stat status;
  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return;
  int file = open (path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return;
  executable->kind = inspect_file (file, executable);
  close (file);
}

static bool
can_run (const char *path)
{
  struct stat status;
  return stat (path, &status) == 0 && S_ISREG (status.st_mode)
         && access (path, X_OK) == 0;
}

char *
executable_find (const char *name)
{
  if (strchr (name, '/'))
    return can_run (name) ? xstrdup (name) : NULL;

  const char *given = getenv ("PATH");
  char *folders = xstrdup (given ? given : "/bin:/usr/bin"), *rest = folders;
  char *found = NULL;
  for (char *folder; !found && (folder = strsep (&rest, ":"));)
    {
      char *path = xasprintf ("%s/%s", *folder ? folder : ".", name);
      if (can_run (path))
        found = path;
      else
        free (path);
    }
  free (folders);
  return found;
}

char *
executable_self (void)
{
  /* Unlike /proc/self/exe, this is there in a chroot.  */
  const char *path = (const char *)getauxval (AT_EXECFN);
  return path ? realpath (path, NULL) : NULL;
}

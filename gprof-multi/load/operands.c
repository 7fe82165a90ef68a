#include "gprof-multi/load/operands.h"

#include "gmon/classic.h"
#include "gmon/cursor.h"
#include "gmon/format.h"
#include "gmon/pack.h"
#include "gprof-multi/load/runs.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum kind
{
  KIND_UNUSABLE, /* There has been a message.  */
  KIND_ELF,
  KIND_EXTENDED,
  KIND_PACK,
  KIND_CLASSIC,
  KIND_OTHER /* Foreign, or a BSD profile: those have no cookie.  */
};

enum
{
  MAX_SPOOL = 1 << 30,
  WRITER_WAIT_MS = 2000
};

static bool
spool (struct input *input, int fd)
{
  /* A named pipe that nobody opens for writing then counts as empty.  */
  poll (&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, WRITER_WAIT_MS);
  fcntl (fd, F_SETFL, fcntl (fd, F_GETFL) & ~O_NONBLOCK);
  input->spool = memfd_create ("profile", MFD_CLOEXEC);
  for (size_t total = 0; total <= MAX_SPOOL;)
    {
      char bytes[1 << 16];
      ssize_t size = input->spool < 0 ? -1 : read (fd, bytes, sizeof bytes);
      if (size == 0)
        return true;
      if (size < 0 || write (input->spool, bytes, (size_t)size) != size)
        return fail ("%s: %s", input->name, strerror (errno));
      total += (size_t)size;
    }
  return fail ("%s: over %d MB come from this pipe; save them in a file",
               input->name, MAX_SPOOL >> 20);
}

static bool
make_readable (struct input *input, int fd)
{
  struct stat status;
  if (fstat (fd, &status))
    return fail ("%s: %s", input->name, strerror (errno));
  if (S_ISFIFO (status.st_mode) || S_ISSOCK (status.st_mode))
    return spool (input, fd);
  return S_ISREG (status.st_mode)
         || fail ("%s: is a device, not a profile", input->name);
}

/* A classic file has the byte order of its executable.  */
static bool
is_classic_version (const char *bytes)
{
  for (int big_endian = 0; big_endian < 2; big_endian++)
    {
      struct cursor in = cursor_over (bytes, sizeof (uint32_t));
      in.big_endian = big_endian;
      uint32_t version = cursor_u32 (&in);
      if (version <= CLASSIC_VERSION || version == CLASSIC_LD_PROFILE_VERSION)
        return true;
    }
  return false;
}

/* The bytes that a classic header leaves blank hold an extended one's
   offsets.  */
static bool
has_classic_header (int fd)
{
  static const char blank[CLASSIC_SPARE_SIZE];
  char spare[sizeof blank];
  return pread (fd, spare, sizeof spare, offsetof (struct gmon_header, first))
             == sizeof spare
         && !memcmp (spare, blank, sizeof blank);
}

static enum kind
kind_of_file (const char *name, int fd)
{
  char start[8];
  ssize_t size = pread (fd, start, sizeof start, 0);
  if (size <= 0)
    fail ("%s: %s", name, size ? strerror (errno) : "the file is empty");
  else if (size < (ssize_t)sizeof start
           && !memcmp (start, GMON_COOKIE, size < 4 ? (size_t)size : 4))
    fail ("%s: the file is cut off (truncated) in its header", name);
  else if (size >= SELFMAG && !memcmp (start, ELFMAG, SELFMAG))
    return KIND_ELF;
  else if (size < 4 || memcmp (start, GMON_COOKIE, 4) != 0)
    return KIND_OTHER;
  else if (!memcmp (start, PACK_MAGIC, PACK_MAGIC_SIZE))
    return KIND_PACK;
  else if (is_classic_version (start + 4))
    return KIND_CLASSIC;
  else if (!has_classic_header (fd))
    return KIND_EXTENDED;
  else
    fail ("%s: is damaged, or a classic file of a newer format version than "
          "%d; use a newer gprof-multi",
          name, CLASSIC_VERSION);
  return KIND_UNUSABLE;
}

static bool
decode_into (const struct input *input, struct cursor in, int spool)
{
  struct pack_header header;
  bool has_header = pack_read_header (&in, &header);
  if (header.version > PACK_VERSION)
    return fail (
        "%s: is a pack of version %" PRIu32
        ", and this program reads up to version %d; use a newer gprof-multi",
        input->name, header.version, PACK_VERSION);
  bool is_whole = false;
  if (has_header)
    {
      void *bytes = ftruncate (spool, (off_t)header.size)
                        ? MAP_FAILED
                        : mmap (NULL, header.size, PROT_READ | PROT_WRITE,
                                MAP_SHARED, spool, 0);
      if (bytes == MAP_FAILED)
        return fail ("%s: cannot unpack it: %s", input->name,
                     strerror (errno));
      is_whole = pack_decode (&in, &header, bytes);
      munmap (bytes, header.size);
    }
  return is_whole
         || fail (
             "%s: the pack is cut off (truncated) or damaged; copy it again",
             input->name);
}

/* Put the profile that the pack FD holds in its place.  */
static bool
unpack (struct input *input, int fd)
{
  size_t size = (size_t)lseek (fd, 0, SEEK_END);
  void *bytes = mmap (NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
  if (bytes == MAP_FAILED)
    return fail ("%s: %s", input->name, strerror (errno));
  if (input->spool >= 0)
    close (input->spool);
  input->spool = memfd_create ("profile", MFD_CLOEXEC);
  input->is_pack = true;
  bool ok = decode_into (input, cursor_over (bytes, size), input->spool);
  munmap (bytes, size);
  return ok;
}

/* Add NAME to the profiles, and tell what it is.  */
static enum kind
add_input (struct inputs *inputs, const char *name)
{
  struct input *input = VECTOR_ADD (&inputs->profiles);
  *input = (struct input){ .name = name, .spool = -1 };
  int fd = input_open (input);
  if (fd < 0)
    return KIND_UNUSABLE;
  enum kind kind = KIND_UNUSABLE;
  if (make_readable (input, fd))
    kind = kind_of_file (name, input->spool < 0 ? fd : input->spool);
  if (kind == KIND_PACK)
    kind = unpack (input, input->spool < 0 ? fd : input->spool)
               ? KIND_EXTENDED
               : KIND_UNUSABLE;
  close (fd);
  return kind;
}

/* Whether the last profile, of KIND, can go with those before it, the first
   of which is of FIRST_KIND.  */
static bool
accept_profile (struct inputs *inputs, enum kind kind, enum kind *first_kind)
{
  const char *first = inputs->profiles.items[0].name;
  const char *name = inputs->profiles.items[inputs->profiles.count - 1].name;
  if (kind == KIND_UNUSABLE)
    return false;
  if (inputs->profiles.count == 1)
    *first_kind = kind;
  inputs->is_classic = *first_kind != KIND_EXTENDED;
  if (kind == KIND_ELF && !inputs->executable)
    return fail ("%s: is an executable, not a profile; the arguments seem "
                 "swapped: give the executable first, then %s",
                 name, first);
  if (kind == KIND_ELF)
    return fail ("%s: is an ELF file, not a profile", name);
  if (kind == KIND_OTHER && !inputs->is_classic)
    return fail ("%s: not a profile", name);
  if (kind == KIND_EXTENDED && *first_kind == KIND_OTHER)
    return fail ("%s: not a profile", first);
  if (kind == KIND_OTHER && !inputs->executable && inputs->profiles.count == 1)
    return fail ("%s: not a profile, and not an ELF executable", name);
  if (inputs->is_classic != (kind != KIND_EXTENDED))
    return fail ("%s: cannot be merged with %s, as only one of them is an "
                 "extended profile; report them one by one",
                 name, first);
  return true;
}

static bool
is_folder (const char *name)
{
  struct stat status;
  return strcmp (name, "-") != 0 && !stat (name, &status)
         && S_ISDIR (status.st_mode);
}

static bool
add_folder (struct inputs *inputs, const char *folder, enum kind *first_kind)
{
  size_t first = inputs->names.count;
  bool ok = list_latest_run (folder, &inputs->names);
  inputs->has_folder = true;
  for (size_t i = first; ok && i < inputs->names.count; i++)
    ok = accept_profile (inputs, add_input (inputs, inputs->names.items[i]),
                         first_kind);
  return ok;
}

bool
inputs_sort (struct inputs *inputs, char *const *operands, size_t count)
{
  *inputs = (struct inputs){ 0 };
  enum kind first_kind = KIND_UNUSABLE;
  for (size_t i = 0; i < count; i++)
    {
      if (is_folder (operands[i]))
        {
          if (!add_folder (inputs, operands[i], &first_kind))
            return false;
          continue;
        }
      enum kind kind = add_input (inputs, operands[i]);
      if (i == 0 && kind == KIND_ELF && inputs->profiles.items[0].spool < 0)
        {
          inputs->executable = operands[0];
          inputs->profiles.count = 0;
        }
      else if (!accept_profile (inputs, kind, &first_kind))
        return false;
    }
  if (!inputs->profiles.count && access ("gmon.out", F_OK))
    return fail ("gmon.out: %s; name a profile, or record one with "
                 "'gprof-multi run -- COMMAND'",
                 strerror (errno));
  if (!inputs->profiles.count
      && !accept_profile (inputs, add_input (inputs, "gmon.out"), &first_kind))
    return false;
  if (inputs->is_classic && !inputs->executable)
    {
      inputs->executable = "a.out";
      if (access (inputs->executable, F_OK))
        return fail ("a.out: %s; %s is a classic profile, so name its "
                     "executable, or LD_PROFILE's library, before it",
                     strerror (errno), inputs->profiles.items[0].name);
    }
  return true;
}

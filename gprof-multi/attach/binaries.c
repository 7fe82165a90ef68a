#include "gprof-multi/attach/binaries.h"

#include "gmon/cpu.h"
#include "gmon/digest.h"
#include "gprof-multi/attach/remote_image.h"
#include "gprof-multi/object/cache.h"
#include "gprof-multi/object/dynamic.h"
#include "gprof-multi/object/elf_open.h"
#include "gprof-multi/support/path.h"
#include "unwind/file_tables.h"

#include CPU_HEADER (libmcount/base, machine.h)

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#define DELETED " (deleted)"

enum
{
  LOADS_BETWEEN_SWEEPS = 4096
};

/* Where the recorder can open a mapped file.  */
struct way
{
  char path[PATH_MAX + 64];
  struct stat status;
};

static bool
leads_to (struct way *way, const struct mapping *mapping)
{
  return stat (way->path, &way->status) == 0
         && way->status.st_ino == mapping->inode
         && access (way->path, R_OK) == 0;
}

/* Some file systems show a device in the mapping that stat does not, so only
   the first, quick try compares it.  */
static bool
find_way (struct way *way, int tid, const struct mapping *mapping)
{
  size_t size = sizeof way->path;
  snprintf (way->path, size, "%s", mapping->path);
  if (leads_to (way, mapping) && way->status.st_dev == mapping->device)
    return true;
  snprintf (way->path, size, "/proc/%d/map_files/%" PRIxPTR "-%" PRIxPTR, tid,
            mapping->start, mapping->end);
  if (leads_to (way, mapping))
    return true;
  snprintf (way->path, size, "/proc/%d/root%s", tid, mapping->path);
  if (leads_to (way, mapping))
    return true;
  snprintf (way->path, size, "/proc/%d/exe", tid);
  if (leads_to (way, mapping))
    return true;
  snprintf (way->path, size, "%s", mapping->path);
  return leads_to (way, mapping);
}

/* Every 64-bit process has the same one.  */
static struct elf_file *
own_vdso (void)
{
  const ElfW (Ehdr) *header = (const void *)getauxval (AT_SYSINFO_EHDR);
  return header ? elf_from_image (
             "[vdso]", header,
             header->e_shoff + (size_t)header->e_shnum * header->e_shentsize)
                : NULL;
}

static bool
take_segments (struct binary *binary)
{
  const struct elf_file *file = binary->file;
  const ElfW (Ehdr) *header = (const void *)file->bytes;
  if (file->machine != ARCH_MACHINE || file->word_size != sizeof (void *)
      || file->big_endian || header->e_phoff % sizeof (void *)
      || header->e_phentsize != sizeof (ElfW (Phdr)) || !file->segments.count)
    return false;
  binary->segments = (const void *)(file->bytes + header->e_phoff);
  binary->segment_count = file->segments.count;
  return true;
}

static void
find_facts (struct binary *binary)
{
  const struct elf_file *file = binary->file;
  struct gmon_object *facts = &binary->facts;
  facts->start = UINT64_MAX;
  for (size_t i = 0; i < binary->segment_count; i++)
    {
      const ElfW (Phdr) *segment = &binary->segments[i];
      if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
        continue;
      if (segment->p_vaddr < facts->start)
        facts->start = segment->p_vaddr;
      if (segment->p_vaddr + segment->p_memsz > facts->end)
        facts->end = segment->p_vaddr + segment->p_memsz;
    }
  if (file->build_id_size && file->build_id_size <= GMON_BUILD_ID_MAX)
    {
      facts->build_id_size = file->build_id_size;
      memcpy (facts->build_id, file->build_id, file->build_id_size);
    }
}

void
binary_use (struct binary *binary)
{
  struct gmon_object *facts = &binary->facts;
  if (!binary->is_used && !facts->build_id_size
      && !(facts->flags & GMON_OBJECT_VDSO))
    {
      facts->flags |= GMON_OBJECT_DIGEST;
      facts->digest = gmon_digest (0, binary->file->bytes, binary->file->size);
    }
  binary->is_used = true;
}

static char *
path_without_mark (const char *given)
{
  char *path = xstrdup (given);
  size_t length = strlen (path), tail = strlen (DELETED);
  if (length > tail && !strcmp (path + length - tail, DELETED))
    path[length - tail] = 0;
  return path;
}

/* The kernel knows libz.so.1.2.13, but the loader, and so a profile that is
   recorded from inside, knows libz.so.1.  A link that is out of reach is
   presumed if the file is named in that way.  */
static char *
find_linked_path (const struct binary *binary)
{
  const char *name = path_end (binary->path, 1);
  const char *soname = dynamic_soname (binary->file);
  if (!soname || !*soname || strchr (soname, '/') || !strcmp (soname, name))
    return NULL;
  char *path
      = xasprintf ("%.*s%s", (int)(name - binary->path), binary->path, soname);
  if (binary->is_out_of_reach ? !strncmp (name, soname, strlen (soname))
                                    && name[strlen (soname)] == '.'
                              : same_file (path, binary->path))
    return path;
  free (path);
  return NULL;
}

/* WAY is NULL if no path leads to the file.  */
static struct binary *
new_binary (int tid, const struct mapping *mapping, const struct way *way)
{
  struct binary *binary = xcalloc (1, sizeof *binary);
  bool is_vdso = !strcmp (mapping->path, "[vdso]");
  const char *problem;
  struct stat named;
  binary->path = is_vdso ? xstrdup ("linux-vdso.so.1")
                         : path_without_mark (mapping->path);
  binary->facts.flags = is_vdso ? GMON_OBJECT_VDSO : 0;
  binary->file = is_vdso ? own_vdso ()
                 : way   ? elf_open (way->path, &problem)
                         : remote_image (tid, mapping);
  binary->is_out_of_reach = !way || stat (binary->path, &named) != 0
                            || named.st_dev != way->status.st_dev
                            || named.st_ino != way->status.st_ino;
  if (binary->file && take_segments (binary))
    {
      find_facts (binary);
      binary->linked_path = is_vdso ? NULL : find_linked_path (binary);
    }
  return binary;
}

/* The cache lets a report name the functions after the file is rebuilt, or in
   a container that is gone.  Copying waits until nothing is sampled in it.  */
static void
free_binary (struct binary *binary)
{
  const struct gmon_object *facts = &binary->facts;
  struct object_identity identity
      = { .build_id = facts->build_id,
          .build_id_size = facts->build_id_size,
          .has_digest = facts->flags & GMON_OBJECT_DIGEST,
          .digest = facts->digest };
  if (binary->file && binary->is_used && binary->file->is_mapped)
    cache_keep (binary->file, &identity, CACHED_OBJECT);
  if (binary->file)
    elf_close (binary->file);
  free (binary->path);
  free (binary->linked_path);
  free (binary);
}

static void
list_binary (struct binaries *binaries, struct binary *binary)
{
  map_intern (&binaries->by_key, binary->key[0], binary->key[1],
              binaries->all.count);
  *VECTOR_ADD (&binaries->all) = binary;
}

static void
list_load (struct binaries *binaries, struct load *load)
{
  map_intern (&binaries->by_bias, (uintptr_t)load->binary, load->bias,
              binaries->loads.count);
  *VECTOR_ADD (&binaries->loads) = load;
}

static struct binary *
find_binary (struct binaries *binaries, int tid, const struct mapping *mapping)
{
  struct way way;
  bool has_way = mapping->inode && find_way (&way, tid, mapping);
  /* A file may be rewritten in place, and an inode's number used again.  */
  uint64_t key = hash_string (mapping->path) ^ mapping->device;
  if (has_way)
    key = gmon_digest (key, &way.status.st_ctim, sizeof way.status.st_ctim);
  uint32_t index = map_find (&binaries->by_key, key, mapping->inode);
  if (index != NO_INDEX)
    return binaries->all.items[index];

  struct binary *binary = new_binary (tid, mapping, has_way ? &way : NULL);
  /* The next process that has it may live long enough to be read.  */
  if (!binary->file && !has_way)
    {
      free_binary (binary);
      return NULL;
    }
  binary->key[0] = key;
  binary->key[1] = mapping->inode;
  list_binary (binaries, binary);
  return binary;
}

static bool
find_bias (const struct binary *binary, const struct mapping *mapping,
           uintptr_t *bias)
{
  for (size_t i = 0; i < binary->segment_count; i++)
    {
      const ElfW (Phdr) *segment = &binary->segments[i];
      if (segment->p_type == PT_LOAD && segment->p_flags & PF_X
          && mapping->offset < segment->p_offset + segment->p_filesz
          && mapping->offset + (mapping->end - mapping->start)
                 > segment->p_offset)
        {
          *bias = mapping->start - mapping->offset + segment->p_offset
                  - segment->p_vaddr;
          return true;
        }
    }
  return false;
}

struct load *
binaries_find (struct binaries *binaries, int tid,
               const struct mapping *mapping)
{
  uintptr_t bias;
  if (!mapping->inode && strcmp (mapping->path, "[vdso]") != 0)
    return NULL;
  struct binary *binary = find_binary (binaries, tid, mapping);
  if (!binary || !find_bias (binary, mapping, &bias))
    return NULL;
  uint32_t index = map_find (&binaries->by_bias, (uintptr_t)binary, bias);
  if (index != NO_INDEX)
    return binaries->loads.items[index];
  struct load *load = xcalloc (1, sizeof *load);
  load->binary = binary;
  load->bias = bias;
  binary->users++;
  list_load (binaries, load);
  return load;
}

const struct unwind_tables *
load_tables (struct load *load)
{
  const struct binary *binary = load->binary;
  if (!load->has_tables)
    unwind_tables_in_file (&load->tables, load->bias, binary->segments,
                           binary->segment_count, binary->file->bytes,
                           binary->file->size);
  load->has_tables = true;
  return &load->tables;
}

static void *
allocate_tables (size_t size)
{
  return xcalloc (1, size);
}

void
load_complete_tables (struct load *load)
{
  const struct elf_file *file = load->binary->file;
  if (!load->has_all_tables)
    unwind_tables_complete (&load->tables, file->bytes, file->size,
                            allocate_tables);
  load->has_all_tables = true;
}

static void
sweep (struct binaries *binaries)
{
  struct binaries old = *binaries;
  *binaries = (struct binaries){ 0 };
  for (size_t i = 0; i < old.loads.count; i++)
    if (old.loads.items[i]->users)
      list_load (binaries, old.loads.items[i]);
    else
      {
        old.loads.items[i]->binary->users--;
        free ((void *)old.loads.items[i]->tables.next);
        free (old.loads.items[i]);
      }
  for (size_t i = 0; i < old.all.count; i++)
    if (old.all.items[i]->users)
      list_binary (binaries, old.all.items[i]);
    else
      free_binary (old.all.items[i]);
  binaries->loads_after_sweep = binaries->loads.count;
  free (old.loads.items);
  free (old.all.items);
  map_free (&old.by_key);
  map_free (&old.by_bias);
}

bool
binaries_sweep (struct binaries *binaries)
{
  if (binaries->loads.count
      < binaries->loads_after_sweep + LOADS_BETWEEN_SWEEPS)
    return false;
  sweep (binaries);
  return true;
}

void
binaries_free (struct binaries *binaries)
{
  sweep (binaries);
  cache_trim ();
}

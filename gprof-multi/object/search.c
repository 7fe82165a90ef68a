#include "gprof-multi/object/search.h"

#include "gmon/digest.h"
#include "gmon/format.h"
#include "gprof-multi/object/compression.h"
#include "gprof-multi/object/elf_open.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

/* What a file of the right build must hold.  */
enum need
{
  NEED_NOTHING,
  NEED_CODE,
  NEED_SYMBOLS,
  NEED_DWARF
};

struct quest
{
  struct object_identity identity;
  enum need need;
  bool has_checksum;
  uint32_t checksum;
  bool saw_other_build;
  struct elf_file *found;
};

/* A profile keeps only the beginning of a very long build ID.  */
static bool
has_build_id (const struct elf_file *file,
              const struct object_identity *identity)
{
  size_t size = identity->build_id_size;
  return (file->build_id_size == size
          || (size == GMON_BUILD_ID_MAX && file->build_id_size > size))
         && memcmp (file->build_id, identity->build_id, size) == 0;
}

bool
has_identity (const struct elf_file *file,
              const struct object_identity *identity)
{
  if (identity->build_id_size)
    return has_build_id (file, identity);
  return !identity->has_digest
         || gmon_digest (0, file->bytes, file->size) == identity->digest;
}

/* The CRC-32 of ISO 3309, which .gnu_debuglink holds.  */
static uint32_t
checksum_of (const struct elf_file *file)
{
  uint32_t table[256];
  for (uint32_t i = 0; i < 256; i++)
    {
      table[i] = i;
      for (int bit = 0; bit < 8; bit++)
        table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
    }
  uint32_t sum = UINT32_MAX;
  for (size_t i = 0; i < file->size; i++)
    sum = table[(sum ^ file->bytes[i]) & 0xff] ^ sum >> 8;
  return ~sum;
}

bool
has_dwarf (const struct elf_file *file)
{
  return find_debug_section (file, "info");
}

static bool
meets_need (const struct elf_file *file, enum need need)
{
  switch (need)
    {
    case NEED_CODE:
      return elf_section_named (file, ".text");
    case NEED_SYMBOLS:
      return elf_section_of_type (file, SHT_SYMTAB);
    case NEED_DWARF:
      return has_dwarf (file);
    default:
      return true;
    }
}

static bool
is_right_build (const struct quest *quest, const struct elf_file *file)
{
  if (quest->has_checksum
      && !(quest->identity.build_id_size && file->build_id))
    return checksum_of (file) == quest->checksum;
  return has_identity (file, &quest->identity);
}

/* Consider the file at PATH, and free PATH.  */
static void
try_path (struct quest *quest, char *path)
{
  const char *problem;
  struct elf_file *file = quest->found ? NULL : elf_open (path, &problem);
  free (path);
  if (file && meets_need (file, quest->need))
    {
      if (is_right_build (quest, file))
        {
          quest->found = file;
          return;
        }
      quest->saw_other_build = true;
    }
  elf_close (file);
}

static void
try_build_id_tree (struct quest *quest, const char *folder)
{
  const struct object_identity *identity = &quest->identity;
  size_t size = identity->build_id_size;
  if (!size)
    return;
  char *hex = xcalloc (size + 1, 2);
  for (size_t i = 0; i < size; i++)
    snprintf (hex + 2 * i, 3, "%02x", identity->build_id[i]);
  try_path (quest, xasprintf ("%s/.build-id/%.2s/%s", folder, hex, hex + 2));
  try_path (quest,
            xasprintf ("%s/.build-id/%.2s/%s.debug", folder, hex, hex + 2));
  free (hex);
}

static void
try_every_file (struct quest *quest, const char *folder)
{
  DIR *listing = quest->found ? NULL : opendir (folder);
  if (!listing)
    return;
  for (struct dirent *entry; !quest->found && (entry = readdir (listing));)
    try_path (quest, xasprintf ("%s/%s", folder, entry->d_name));
  closedir (listing);
}

/* Look on SEARCH and among the system's debug files for what was at PATH.  */
static void
try_folders (struct quest *quest, const char *path,
             const struct search_path *search)
{
  size_t count = search ? search->count : 0;
  for (size_t i = 0; i < count; i++)
    {
      const char *folder = search->folders[i];
      try_path (quest, xasprintf ("%s/%s", folder, basename (path)));
      try_path (quest, xasprintf ("%s/%s", folder, path));
      try_build_id_tree (quest, folder);
    }
  try_build_id_tree (quest, SYSTEM_DEBUG_FOLDER);
  if (quest->identity.build_id_size || quest->identity.has_digest
      || quest->has_checksum)
    for (size_t i = 0; i < count; i++)
      try_every_file (quest, search->folders[i]);
}

/* The first item of SEARCH that is no folder, or NULL.  */
static const char *
find_bad_folder (const struct search_path *search)
{
  struct stat status;
  for (size_t i = 0; search && i < search->count; i++)
    if (stat (search->folders[i], &status) || !S_ISDIR (status.st_mode))
      return search->folders[i];
  return NULL;
}

static void
warn_of_lost_build (const char *path, const char *problem,
                    const struct search_path *search)
{
  const char *bad = find_bad_folder (search);
  char *outcome = xasprintf (
      "its functions are shown by address; give the old file's "
      "folder with --object-path%s%s%s",
      bad ? " ('" : "", bad ? bad : "", bad ? "' is no folder)" : "");
  if (!problem)
    warning ("%s was rebuilt or replaced after the run, so %s", path, outcome);
  else if (access (path, F_OK) != 0 && errno == ENOENT)
    warning ("%s was moved or deleted after the run, so %s", path, outcome);
  else
    warning ("%s cannot be read (%s), so %s", path, problem, outcome);
  free (outcome);
}

struct elf_file *
find_build (const char *path, const struct object_identity *identity,
            const struct search_path *search)
{
  const char *problem;
  struct elf_file *file = elf_open (path, &problem);
  if (file && has_identity (file, identity))
    return file;
  elf_close (file);

  struct quest quest = { .identity = *identity, .need = NEED_CODE };
  try_folders (&quest, path, search);
  quest.need = NEED_NOTHING;
  try_folders (&quest, path, search);
  if (!quest.found)
    warn_of_lost_build (path, problem, search);
  return quest.found;
}

/* The folder that really holds PATH, as a new string.  */
static char *
folder_of (const char *path)
{
  char *folder = realpath (path, NULL);
  if (!folder)
    folder = strchr (path, '/') ? xstrdup (path) : xasprintf ("./%s", path);
  *strrchr (folder, '/') = '\0';
  return folder;
}

static void
try_beside (struct quest *quest, const char *path, const char *name)
{
  char *folder = folder_of (path);
  try_path (quest, xasprintf ("%s/%s", folder, name));
  try_path (quest, xasprintf ("%s/.debug/%s", folder, name));
  try_path (quest, xasprintf (SYSTEM_DEBUG_FOLDER "%s/%s", folder, name));
  free (folder);
}

static struct cursor
link_section (const struct elf_file *file, const char *name)
{
  return elf_contents (
      file, may_follow_links (file) ? elf_section_named (file, name) : NULL);
}

/* The name in FILE's .gnu_debuglink, or NULL.  */
static const char *
read_debug_link (const struct elf_file *file, struct quest *quest)
{
  struct cursor in = link_section (file, ".gnu_debuglink");
  const char *name = cursor_string (&in);
  cursor_bytes (&in, 3 - strlen (name) % 4);
  quest->checksum = cursor_u32 (&in);
  quest->has_checksum = !in.failed;
  return in.failed ? NULL : name;
}

struct elf_file *
find_debug_file (struct elf_file *file, const char *path,
                 const struct search_path *search)
{
  static const enum need needs[] = { NEED_DWARF, NEED_SYMBOLS };
  struct quest quest
      = { .identity = { .build_id = file->build_id,
                        .build_id_size = file->build_id_size } };
  const char *link = read_debug_link (file, &quest);
  bool link_is_stale = false;
  if (!link && !file->build_id)
    return NULL;
  for (size_t i = 0; i < COUNT_OF (needs); i++)
    {
      quest.need = needs[i];
      if (meets_need (file, quest.need))
        continue;
      if (link)
        {
          quest.saw_other_build = false;
          try_beside (&quest, file->path, link);
          link_is_stale |= quest.saw_other_build;
          if (strcmp (path, file->path) != 0)
            try_beside (&quest, path, link);
        }
      try_folders (&quest, link ? link : path, search);
    }
  if (!quest.found && link_is_stale)
    elf_warn (file,
              "its debug file %s is of another build and is not used; give "
              "the right one's folder with --object-path",
              link);
  return quest.found;
}

void
warn_of_missing_part (struct elf_file *file, const char *name)
{
  elf_warn (file,
            "part of its debug information is in %s, which is missing or "
            "of another build; give its folder with --object-path",
            name);
}

struct elf_file *
find_shared_debug_file (struct elf_file *file,
                        const struct search_path *search)
{
  struct cursor in = link_section (file, ".gnu_debugaltlink");
  const char *name = cursor_string (&in);
  struct quest quest = { .identity = { .build_id = in.at,
                                       .build_id_size = cursor_left (&in) } };
  /* strip removes the DWARF and leaves the link.  */
  if (!quest.identity.build_id_size || !has_dwarf (file))
    return NULL;
  if (*name == '/')
    try_path (&quest, xstrdup (name));
  else
    try_beside (&quest, file->path, name);
  try_folders (&quest, name, search);
  if (!quest.found)
    warn_of_missing_part (file, name);
  return quest.found;
}

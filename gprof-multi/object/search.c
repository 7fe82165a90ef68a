#include "gprof-multi/object/search.h"

#include "gprof-multi/object/cache.h"
#include "gprof-multi/object/compression.h"
#include "gprof-multi/object/debuginfod.h"
#include "gprof-multi/object/elf_open.h"
#include "gprof-multi/object/identity.h"
#include "gprof-multi/support/prefix.h"

#include <dirent.h>
#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

/* A search through a tree gives up after so many files.  */
enum
{
  MAX_TREE_FILES = 200000
};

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
  struct cursor supplement_id; /* From .debug_sup, in place of a build ID.  */
  bool saw_other_build;
  struct elf_file *found;
};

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

/* Read FILE's .debug_sup, DWARF 5's link to a shared file, which both ends
   have.  Return the name in it, and set *ID.  */
static const char *
read_supplement_link (struct elf_file *file, struct cursor *id)
{
  struct cursor in = debug_section_contents (file, "sup");
  cursor_bytes (&in, 3); /* The version, and which end this is.  */
  const char *name = cursor_string (&in);
  *id = cursor_part (&in, cursor_uleb (&in));
  return name;
}

static bool
is_right_build (const struct quest *quest, struct elf_file *file)
{
  struct cursor id;
  size_t size = cursor_left (&quest->supplement_id);
  if (size)
    return !*read_supplement_link (file, &id) && cursor_left (&id) == size
           && memcmp (id.at, quest->supplement_id.at, size) == 0;
  if (quest->has_checksum
      && !(quest->identity.build_id_size && file->build_id))
    return checksum_of (file) == quest->checksum;
  return has_identity (file, &quest->identity);
}

/* Consider the file at PATH, which may be NULL, and free PATH.  */
static void
try_path (struct quest *quest, char *path)
{
  if (quest->found)
    {
      free (path);
      return;
    }
  struct elf_file *file = elf_try (path);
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

/* The layouts of /usr/lib/debug and of debuginfod's cache.  */
static void
try_build_id_tree (struct quest *quest, const char *folder)
{
  char *hex = quest->identity.build_id_size ? identity_text (&quest->identity)
                                            : NULL;
  if (!hex)
    return;
  try_path (quest, xasprintf ("%s/.build-id/%.2s/%s", folder, hex, hex + 2));
  try_path (quest,
            xasprintf ("%s/.build-id/%.2s/%s.debug", folder, hex, hex + 2));
  try_path (quest, xasprintf ("%s/%s/executable", folder, hex));
  try_path (quest, xasprintf ("%s/%s/debuginfo", folder, hex));
  free (hex);
}

/* FOLDER may stand for any folder on the way to PATH, or for the root.  */
static void
try_as_root (struct quest *quest, const char *folder, const char *path)
{
  try_path (quest, xasprintf ("%s/%s", folder, basename (path)));
  for (const char *end = path; end; end = strchr (end + 1, '/'))
    {
      try_path (quest, xasprintf ("%s/%s", folder, end));
      if (!*end)
        break;
    }
  try_build_id_tree (quest, folder);
  char *debug = xasprintf ("%s" SYSTEM_DEBUG_FOLDER, folder);
  try_path (quest, xasprintf ("%s/%s", debug, path));
  try_build_id_tree (quest, debug);
  free (debug);
}

/* Try the files anywhere below FOLDER whose names begin with NAME.  */
static void
try_tree (struct quest *quest, const char *folder, const char *name)
{
  char *roots[] = { (char *)folder, NULL };
  FTS *tree = quest->found
                  ? NULL
                  : fts_open (roots,
                              FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR
                                  | FTS_NOSTAT | FTS_XDEV,
                              NULL);
  if (!tree)
    return;
  FTSENT *item;
  for (int i = 0;
       i < MAX_TREE_FILES && !quest->found && (item = fts_read (tree)); i++)
    if (past_prefix (item->fts_name, name))
      try_path (quest, xstrdup (item->fts_path));
  fts_close (tree);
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

/* Whether a file can be taken whatever its name.  */
static bool
can_verify (const struct quest *quest)
{
  return quest->identity.build_id_size || quest->identity.has_digest
         || quest->has_checksum || cursor_left (&quest->supplement_id);
}

/* What debuginfod calls the file that is sought.  */
static const char *
kind_of (const struct quest *quest)
{
  return quest->need == NEED_CODE ? "executable" : "debuginfo";
}

/* Look on SEARCH and among the system's debug files for what was at PATH.  */
static void
try_folders (struct quest *quest, const char *path,
             const struct search_path *search)
{
  size_t count = search ? search->count : 0;
  for (size_t i = 0; i < count; i++)
    try_as_root (quest, search->folders[i], path);
  try_build_id_tree (quest, SYSTEM_DEBUG_FOLDER);
  try_path (quest, debuginfod_cache_path (&quest->identity, kind_of (quest)));
  for (size_t i = 0; can_verify (quest) && i < count; i++)
    try_every_file (quest, search->folders[i]);
}

static void
try_servers (struct quest *quest, const char *path)
{
  if (!quest->found)
    try_path (quest, debuginfod_download (&quest->identity, kind_of (quest),
                                          basename (path)));
}

static void
try_cache (struct quest *quest, enum cache_part part, const char *path)
{
  struct elf_file *file
      = quest->found ? NULL : cache_open (&quest->identity, part);
  if (file)
    file->copy_of = xstrdup (path);
  if (file && meets_need (file, quest->need))
    quest->found = file;
  else
    elf_close (file);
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

void
warn_of_lost_build (const char *path, const struct search_path *search)
{
  const char *problem;
  elf_close (elf_open (path, &problem));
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
  struct quest quest = { .identity = *identity };
  try_path (&quest, xstrdup (path));
  if (identity->real_path)
    try_path (&quest, xstrdup (identity->real_path));
  quest.need = NEED_CODE;
  try_folders (&quest, path, search);
  for (size_t i = 0; search && can_verify (&quest) && i < search->count; i++)
    try_tree (&quest, search->folders[i], basename (path));
  if (quest.found)
    cache_keep (quest.found, identity, CACHED_OBJECT);

  quest.need = NEED_NOTHING;
  try_cache (&quest, CACHED_OBJECT, path);
  try_folders (&quest, path, search);
  quest.need = NEED_CODE;
  try_servers (&quest, path);
  quest.need = NEED_NOTHING;
  try_servers (&quest, path);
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

/* Look for LINK beside FILE, which was at PATH.  False if another build's file
   is there.  What is found will be rebuilt with FILE, so it is kept too.  */
static bool
try_debug_link (struct quest *quest, const struct elf_file *file,
                const char *path, const char *link)
{
  quest->saw_other_build = false;
  try_beside (quest, file->path, link);
  bool is_stale = quest->saw_other_build;
  if (strcmp (path, file->path) != 0)
    try_beside (quest, path, link);
  if (quest->found && !past_prefix (quest->found->path, SYSTEM_DEBUG_FOLDER))
    cache_keep (quest->found, &quest->identity, CACHED_DEBUG_FILE);
  return !is_stale;
}

struct elf_file *
find_debug_file (struct elf_file *file, const char *path,
                 const struct search_path *search)
{
  static const enum need needs[] = { NEED_DWARF, NEED_SYMBOLS };
  struct quest quest = { .identity = build_id_of (file) };
  const char *link = read_debug_link (file, &quest);
  bool link_is_stale = false;
  for (size_t i = 0; (link || file->build_id) && i < COUNT_OF (needs); i++)
    {
      quest.need = needs[i];
      if (quest.found || meets_need (file, quest.need))
        continue;
      if (link)
        link_is_stale |= !try_debug_link (&quest, file, path, link);
      try_folders (&quest, link ? link : path, search);
      try_cache (&quest, CACHED_DEBUG_FILE, path);
      /* The object may have been stripped since.  */
      try_cache (&quest, CACHED_OBJECT, path);
      if (may_follow_links (file))
        try_servers (&quest, path);
    }
  if (!quest.found && !meets_need (file, NEED_SYMBOLS))
    quest.found = open_embedded_symbols (file);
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
  if (!*name && may_follow_links (file))
    name = read_supplement_link (file, &quest.supplement_id);
  /* strip removes the DWARF and leaves the link.  */
  if (!*name || !can_verify (&quest) || !has_dwarf (file))
    return NULL;
  if (*name == '/')
    try_path (&quest, xstrdup (name));
  else
    try_beside (&quest, file->path, name);
  try_folders (&quest, name, search);
  try_servers (&quest, name);
  if (!quest.found)
    warn_of_missing_part (file, name);
  return quest.found;
}

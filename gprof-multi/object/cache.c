#include "gprof-multi/object/cache.h"

#include "gprof-multi/object/elf_open.h"
#include "gprof-multi/object/identity.h"
#include "gprof-multi/object/spans.h"
#include "gprof-multi/support/prefix.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#define DEFAULT_LIMIT (UINT64_C (2) << 30)
#define DRAFT_PREFIX "new."
#define DEBUG_SUFFIX ".debug"

enum
{
  LARGEST_SHARE = 4,      /* One file takes at most a quarter of the cache.  */
  SPARE_ROOM = 256 << 20, /* The disk is for profiles first.  */
  FRESH_SECONDS = 60,     /* Uses so close together count as one.  */
  STALE_SECONDS = 600     /* The writer of so old a draft has died.  */
};

char *
user_cache_path (const char *name)
{
  const char *caches = getenv ("XDG_CACHE_HOME"), *home = getenv ("HOME");
  struct stat status;
  if (caches && *caches == '/')
    return xasprintf ("%s/%s", caches, name);
  /* Under sudo the home may be another's, who could not use what we make.  */
  return home && stat (home, &status) == 0 && status.st_uid == geteuid ()
             ? xasprintf ("%s/.cache/%s", home, name)
             : NULL;
}

static char *
folder_path (void)
{
  const char *chosen = getenv ("GPROF_MULTI_CACHE");
  if (!chosen || !*chosen)
    return user_cache_path ("gprof-multi/builds");
  return strcmp (chosen, "off") ? xasprintf ("%s/builds", chosen) : NULL;
}

static void
make_folders (char *path)
{
  char *slash = strrchr (path, '/');
  if (mkdir (path, 0700) == 0 || errno != ENOENT || !slash || slash == path)
    return;
  *slash = '\0';
  make_folders (path);
  *slash = '/';
  mkdir (path, 0700);
}

char *
cache_folder (void)
{
  char *path = folder_path ();
  if (!path)
    return NULL;
  make_folders (path);
  char *absolute = realpath (path, NULL);
  free (path);
  return absolute;
}

/* The limit that the user has set, or 0 if it is no size.  */
static uint64_t
chosen_limit (void)
{
  static const char units[] = "KMGT";
  const char *text = getenv ("GPROF_MULTI_CACHE_SIZE");
  if (!text || !*text)
    return DEFAULT_LIMIT;
  char *end;
  uint64_t size = strtoull (text, &end, 10);
  const char *unit
      = *end ? strchr (units, toupper ((unsigned char)*end)) : NULL;
  unsigned shift = unit ? 10 * (unit - units + 1) : 0;
  return isdigit ((unsigned char)*text) && !end[unit != NULL]
                 && size < UINT64_MAX >> shift
             ? size << shift
             : 0;
}

static uint64_t
size_limit (void)
{
  static bool has_warned;
  uint64_t limit = chosen_limit ();
  if (!limit && !has_warned)
    warning ("GPROF_MULTI_CACHE_SIZE is not a size such as 500M or 10G, so "
             "the limit stays 2G");
  has_warned |= !limit;
  return limit ? limit : DEFAULT_LIMIT;
}

uint64_t
cache_file_limit (void)
{
  return size_limit () / LARGEST_SHARE;
}

struct entry
{
  uint64_t used; /* The key for sort_by_key.  */
  uint64_t size;
  char *name;
};

typedef VECTOR (struct entry) entry_list;

/* Whatever else lies in the folder is not ours to delete.  */
static bool
is_entry_name (const char *name)
{
  const char *rest = name + strspn (name, "0123456789abcdef");
  return rest > name && (!*rest || !strcmp (rest, DEBUG_SUFFIX));
}

/* List the entries, and delete abandoned drafts.  */
static entry_list
list_entries (DIR *folder)
{
  entry_list entries = { 0 };
  struct stat status;
  for (struct dirent *item; (item = readdir (folder));)
    if (fstatat (dirfd (folder), item->d_name, &status, AT_SYMLINK_NOFOLLOW)
        != 0)
      continue;
    else if (is_entry_name (item->d_name))
      *VECTOR_ADD (&entries) = (struct entry){ status.st_atime, status.st_size,
                                               xstrdup (item->d_name) };
    else if (past_prefix (item->d_name, DRAFT_PREFIX)
             && time (NULL) - status.st_ctime > STALE_SECONDS)
      unlinkat (dirfd (folder), item->d_name, 0);
  return entries;
}

static void
trim_folder (const char *path)
{
  DIR *folder = opendir (path);
  if (!folder)
    return;
  entry_list entries = list_entries (folder);
  uint64_t limit = size_limit (), total = 0;
  sort_by_key (entries.items, entries.count, sizeof *entries.items);
  for (size_t i = entries.count; i--;)
    {
      total += entries.items[i].size;
      if (total > limit)
        unlinkat (dirfd (folder), entries.items[i].name, 0);
      free (entries.items[i].name);
    }
  free (entries.items);
  closedir (folder);
}

/* A trimmed folder is marked by a modification time that no addition gives. */
void
cache_trim (void)
{
  const struct timespec trimmed[]
      = { { .tv_nsec = UTIME_OMIT }, { .tv_sec = 1 } };
  char *path = folder_path ();
  struct stat status;
  if (path && stat (path, &status) == 0 && status.st_mtime != trimmed[1].tv_sec
      && utimensat (AT_FDCWD, path, trimmed, 0) == 0)
    trim_folder (path);
  free (path);
}

static char *
entry_path (const struct object_identity *identity, enum cache_part part,
            const char *prefix)
{
  char *folder = folder_path (), *key = identity_text (identity);
  char *path = folder && key
                   ? xasprintf ("%s/%s%s%s", folder, prefix, key,
                                part == CACHED_DEBUG_FILE ? DEBUG_SUFFIX : "")
                   : NULL;
  free (folder);
  free (key);
  return path;
}

/* Note a use of the entry at PATH, and return its size, or 0.  */
static uint64_t
use_entry (const char *path)
{
  const struct timespec used_now[]
      = { { .tv_nsec = UTIME_NOW }, { .tv_nsec = UTIME_OMIT } };
  struct stat status;
  if (stat (path, &status) != 0)
    return 0;
  if (time (NULL) - status.st_atime > FRESH_SECONDS)
    utimensat (AT_FDCWD, path, used_now, 0);
  return status.st_size;
}

/* To write past the limit on a file's size would end the process.  */
static bool
has_room_for (uint64_t size)
{
  char *folder = size <= cache_file_limit () ? cache_folder () : NULL;
  struct rlimit limit;
  struct statvfs disk;
  bool has_room
      = folder && getrlimit (RLIMIT_FSIZE, &limit) == 0
        && size <= limit.rlim_cur && statvfs (folder, &disk) == 0
        && (uint64_t)disk.f_bavail * disk.f_frsize >= size + SPARE_ROOM;
  free (folder);
  return has_room;
}

/* Copy FILE to the descriptor TO.  False also if it has changed since it was
   opened.  Writing it from its mapping would count as the memory of the
   program that "run" becomes.  */
static bool
copy_file (const struct elf_file *file, int to)
{
  int from = open (file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (from < 0)
    return false;
  off_t done = 0;
  while ((size_t)done < file->size
         && sendfile (to, from, &done, file->size - done) > 0)
    continue;
  struct stat status;
  bool is_whole = (size_t)done == file->size && fstat (from, &status) == 0
                  && status.st_size == done
                  && modified_ns (&status) == file->modified_ns;
  close (from);
  return is_whole
         && futimens (to, (struct timespec[]){ { .tv_nsec = UTIME_NOW },
                                               status.st_mtim })
                == 0;
}

/* Of many processes that meet a build at once, the first makes the draft.  */
static void
add_entry (const struct elf_file *file, const char *draft, const char *path)
{
  int to = open (draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  struct stat status;
  if (to < 0 && lstat (draft, &status) == 0
      && time (NULL) - status.st_ctime > STALE_SECONDS)
    unlink (draft);
  if (to < 0)
    return;
  bool is_whole = copy_file (file, to);
  if (close (to) != 0 || !is_whole || rename (draft, path) != 0)
    unlink (draft);
  cache_trim ();
}

/* strip keeps the build ID, so a larger file replaces a smaller.  */
void
cache_keep (const struct elf_file *file,
            const struct object_identity *identity, enum cache_part part)
{
  char *path = file->is_mapped ? entry_path (identity, part, "") : NULL;
  if (path && use_entry (path) < file->size && has_room_for (file->size))
    {
      char *draft = entry_path (identity, part, DRAFT_PREFIX);
      if (draft)
        add_entry (file, draft, path);
      free (draft);
    }
  free (path);
}

void
cache_keep_path (const char *path)
{
  struct elf_file *file = elf_try (xstrdup (path));
  if (!file)
    return;
  struct object_identity identity = build_id_of (file);
  cache_keep (file, &identity, CACHED_OBJECT);
  elf_close (file);
}

/* A damaged entry is deleted, so that a sound one can take its place.  */
struct elf_file *
cache_open (const struct object_identity *identity, enum cache_part part)
{
  char *path = entry_path (identity, part, "");
  const char *problem;
  bool exists = path && use_entry (path);
  struct elf_file *file = exists ? elf_open (path, &problem) : NULL;
  /* A copy has a stamp of its own, so only the entry's name vouches for it. */
  bool is_by_stamp = identity->has_stamp && !identity->build_id_size;
  if (exists && !(file && (is_by_stamp || has_identity (file, identity))))
    {
      unlink (path);
      elf_close (file);
      file = NULL;
    }
  free (path);
  return file;
}

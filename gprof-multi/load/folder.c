#include "gprof-multi/load/folder.h"

#include "gmon/pack.h"
#include "gmon/read.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int
compare_files (const void *left, const void *right)
{
  const struct folder_file *a = left, *b = right;
  return strverscmp (a->path, b->path);
}

bool
folder_list (const char *folder, folder_listing *listing)
{
  DIR *entries = opendir (folder);
  if (!entries)
    return false;
  const char *slash = folder[strlen (folder) - 1] == '/' ? "" : "/";
  for (const struct dirent *entry; (entry = readdir (entries));)
    if (entry->d_type == DT_REG || entry->d_type == DT_LNK
        || entry->d_type == DT_UNKNOWN)
      {
        bool is_bare
            = !strcmp (folder, ".") && strcmp (entry->d_name, "-") != 0;
        char *path = is_bare
                         ? xstrdup (entry->d_name)
                         : xasprintf ("%s%s%s", folder, slash, entry->d_name);
        *VECTOR_ADD (listing) = (struct folder_file){ path, entry->d_ino };
      }
  closedir (entries);
  if (listing->count)
    qsort (listing->items, listing->count, sizeof *listing->items,
           compare_files);
  return true;
}

void
folder_listing_free (folder_listing *listing)
{
  for (size_t i = 0; i < listing->count; i++)
    free (listing->items[i].path);
  free (listing->items);
}

enum found
folder_probe (const char *path, uint64_t *modified_ns)
{
  /* Opening a device or a pipe could have effects.  */
  struct stat status;
  if (stat (path, &status) || !S_ISREG (status.st_mode)
      || status.st_size < (off_t)sizeof (struct gmon_header))
    return FOUND_NOTHING;
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    return FOUND_UNREADABLE;
  *modified_ns = (uint64_t)status.st_mtim.tv_sec * 1000000000
                 + (uint64_t)status.st_mtim.tv_nsec;
  struct gmon_reader reader;
  bool is_extended = gmon_reader_open (&reader, fd);
  gmon_reader_close (&reader);
  if (is_extended)
    return reader.is_live ? FOUND_LIVE : FOUND_ENDED;
  /* Text that begins with the cookie, such as a list of files, has no such
   * version.  */
  uint32_t version = reader.header.version;
  bool is_text = (version & 0xff) && (version >> 24)
                 && memcmp (&reader.header, PACK_MAGIC, PACK_MAGIC_SIZE) != 0;
  if (is_text
      || memcmp (reader.header.cookie, GMON_COOKIE,
                 sizeof reader.header.cookie)
             != 0)
    return FOUND_NOTHING;
  return reader.trouble == GMON_CUT_OFF || reader.trouble == GMON_DAMAGED
             ? FOUND_DAMAGED
             : FOUND_OTHER;
}

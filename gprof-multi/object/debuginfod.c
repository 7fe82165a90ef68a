#include "gprof-multi/object/debuginfod.h"

#include "gprof-multi/object/cache.h"
#include "gprof-multi/object/identity.h"
#include "gprof-multi/support/escape.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "libdebuginfod.so.1"

struct client;
typedef int progress_function (struct client *client, long done, long total);

/* The library's functions.  It stays loaded, and one failure holds for all
   objects, so that a dead server costs one wait.  */
static struct
{
  bool has_failed;
  void *handle;
  struct client *(*begin) (void);
  void (*end) (struct client *client);
  void (*set_progress) (struct client *client, progress_function *function);
  void (*set_data) (struct client *client, void *data);
  void *(*get_data) (struct client *client);
  const char *(*get_url) (struct client *client);
} library;

struct download
{
  const char *name;
  bool is_announced;
  int width; /* Of the count that a terminal is showing.  */
};

char *
debuginfod_cache_path (const struct object_identity *identity,
                       const char *kind)
{
  if (!identity->build_id_size)
    return NULL;
  const char *chosen = getenv ("DEBUGINFOD_CACHE_PATH");
  char *folder
      = chosen ? xstrdup (chosen) : user_cache_path ("debuginfod_client");
  char *id = identity_text (identity);
  char *path = folder ? xasprintf ("%s/%s/%s", folder, id, kind) : NULL;
  free (folder);
  free (id);
  return path;
}

static bool
load_library (void)
{
  if (library.handle)
    return true;
  void *handle = dlopen (LIBRARY, RTLD_LAZY);
  if (handle && (library.begin = dlsym (handle, "debuginfod_begin"))
      && (library.end = dlsym (handle, "debuginfod_end"))
      && (library.set_progress = dlsym (handle, "debuginfod_set_progressfn"))
      && (library.set_data = dlsym (handle, "debuginfod_set_user_data"))
      && (library.get_data = dlsym (handle, "debuginfod_get_user_data"))
      && (library.get_url = dlsym (handle, "debuginfod_get_url")))
    library.handle = handle;
  else
    warning (
        "DEBUGINFOD_URLS is set, but no server is asked; install " LIBRARY);
  library.has_failed = !library.handle;
  return library.handle;
}

static void
announce (struct download *download)
{
  if (download->is_announced)
    return;
  fputs ("gprof-multi: downloading debug information for ", stderr);
  print_escaped (stderr, download->name);
  fputc ('\n', stderr);
  download->is_announced = true;
}

/* There is a URL once a server has begun to send the file.  */
static int
show_progress (struct client *client, long done, long total)
{
  struct download *download = library.get_data (client);
  if (!library.get_url (client) || total <= 0)
    return 0;
  announce (download);
  if (isatty (STDERR_FILENO))
    download->width = fprintf (stderr, "%.1f of %.1f MB\r", (double)done / 1e6,
                               (double)total / 1e6);
  return 0;
}

/* A descriptor of the file, or a negated error number.  */
static int
ask_servers (const struct object_identity *identity, const char *kind,
             struct download *download, char **path)
{
  char *entry = xasprintf ("debuginfod_find_%s", kind);
  int (*find) (struct client *, const uint8_t *, int, char **)
      = dlsym (library.handle, entry);
  free (entry);
  struct client *client = find ? library.begin () : NULL;
  if (!client)
    return -ENOSYS;
  library.set_data (client, download);
  library.set_progress (client, show_progress);
  int result
      = find (client, identity->build_id, (int)identity->build_id_size, path);
  if (download->width)
    fprintf (stderr, "%*s\r", download->width, "");
  if (result >= 0 && library.get_url (client))
    announce (download);
  library.end (client);
  return result;
}

char *
debuginfod_download (const struct object_identity *identity, const char *kind,
                     const char *name)
{
  const char *servers = getenv ("DEBUGINFOD_URLS");
  if (!servers || !servers[strspn (servers, " ")] || !identity->build_id_size
      || library.has_failed || !load_library ())
    return NULL;
  struct download download = { .name = name };
  char *path = NULL;
  int result = ask_servers (identity, kind, &download, &path);
  if (result >= 0)
    {
      close (result);
      return path;
    }
  if (result != -ENOENT && result != -EFBIG)
    {
      warning ("no debug information comes from %s (%s); mend or unset "
               "DEBUGINFOD_URLS",
               servers, strerror (-result));
      library.has_failed = true;
    }
  return NULL;
}

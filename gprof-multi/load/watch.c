#include "gprof-multi/load/watch.h"

#include "gprof-multi/load/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

void
watch_inputs (struct watch *watch, struct inputs *inputs)
{
  folder_listing listing = { 0 };
  if (!folder_list (watch->path, &listing))
    VECTOR_ADD (&listing)->path = xstrdup (watch->path);
  *inputs = (struct inputs){ .has_folder = true };
  watch->live = 0;
  for (size_t i = 0; i < listing.count; i++)
    {
      const struct folder_file *file = &listing.items[i];
      uint64_t modified_ns;
      if (map_find (&watch->done, file->inode, 0) != NO_INDEX)
        continue;
      enum found kind = folder_probe (file->path, &modified_ns);
      /* A new file may not have its header yet.  */
      if (kind == FOUND_ENDED || kind == FOUND_OTHER)
        map_intern (&watch->done, file->inode, 0, 0);
      watch->live += kind == FOUND_LIVE;
      if (kind == FOUND_LIVE || (kind == FOUND_ENDED && watch->has_started))
        inputs_add_path (inputs, file->path);
    }
  folder_listing_free (&listing);
}

static bool
remember (struct section *section, void *state)
{
  base_advance (state, section);
  return true;
}

bool
watch_start (struct watch *watch, const char *path)
{
  *watch = (struct watch){ .path = path };
  if (access (path, R_OK))
    return fail ("%s: %s", path, strerror (errno));
  struct inputs inputs;
  watch_inputs (watch, &inputs);
  watch->has_started = true;
  bool ok = true;
  for (size_t i = 0; ok && i < inputs.profiles.count; i++)
    ok = sections_read (&inputs.profiles.items[i], false, remember,
                        &watch->state);
  inputs_free (&inputs);
  return ok;
}

void
watch_free (struct watch *watch)
{
  for (size_t i = 0; i < watch->objects.count; i++)
    object_close (watch->objects.items[i]);
  free (watch->objects.items);
  map_free (&watch->object_index);
  map_free (&watch->done);
  base_free (&watch->state);
}

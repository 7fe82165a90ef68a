#include "gprof-multi/load/watch.h"

#include "gprof-multi/load/folder.h"
#include "gprof-multi/load/process_head.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static bool
has_key (const struct map *map, uint64_t key, uint64_t subkey)
{
  return map_find (map, key, subkey) != NO_INDEX;
}

struct newcomer
{
  uint64_t inode;
  struct gmon_process process;
};

static int
compare_starts (const void *left, const void *right)
{
  return COMPARE (((const struct newcomer *)left)->process.start_ns,
                  ((const struct newcomer *)right)->process.start_ns);
}

/* Take in the new profiles of the family, parents before their children.  */
static void
grow_family (struct watch *watch, const folder_listing *listing)
{
  VECTOR (struct newcomer) news = { 0 };
  for (size_t i = 0; i < listing->count; i++)
    {
      const struct folder_file *file = &listing->items[i];
      struct process_head head;
      uint64_t modified_ns;
      if (has_key (&watch->done, file->inode, 0)
          || has_key (&watch->family_files, file->inode, 0)
          || folder_probe (file->path, &modified_ns) == FOUND_NOTHING
          || !process_head_read (file->path, &head))
        continue;
      *VECTOR_ADD (&news) = (struct newcomer){ file->inode, head.process };
      free (head.command);
    }
  if (news.count)
    qsort (news.items, news.count, sizeof *news.items, compare_starts);
  for (size_t i = 0; i < news.count; i++)
    {
      const struct gmon_process *process = &news.items[i].process;
      bool belongs
          = has_key (&watch->family, process->run, process->pid)
            || has_key (&watch->family, process->run, process->parent);
      if (belongs)
        map_intern (&watch->family, process->run, process->pid, 0);
      map_intern (belongs ? &watch->family_files : &watch->done,
                  news.items[i].inode, 0, 0);
    }
  free (news.items);
}

void
watch_inputs (struct watch *watch, struct inputs *inputs)
{
  folder_listing listing = { 0 };
  if (!folder_list (watch->path, &listing))
    VECTOR_ADD (&listing)->path = xstrdup (watch->path);
  if (watch->family.count)
    grow_family (watch, &listing);
  *inputs = (struct inputs){ .has_folder = true };
  watch->live = 0;
  for (size_t i = 0; i < listing.count; i++)
    {
      const struct folder_file *file = &listing.items[i];
      uint64_t modified_ns;
      if (has_key (&watch->done, file->inode, 0)
          || (watch->family.count
              && !has_key (&watch->family_files, file->inode, 0)))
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
watch_start (struct watch *watch, const char *path,
             const struct gmon_process *ancestor)
{
  *watch = (struct watch){ .path = path };
  if (ancestor)
    map_intern (&watch->family, ancestor->run, ancestor->pid, 0);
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
  map_free (&watch->family);
  map_free (&watch->family_files);
  base_free (&watch->state);
}

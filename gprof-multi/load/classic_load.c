/* Reading classic files and adding them up.  */

#include "gprof-multi/load/classic.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum
{
  MAX_HISTOGRAMS = 1024
};

struct loader
{
  struct classic_data *data;
  const struct load_request *request;
  const char *name; /* Of the file being read.  */
  bool merges_arcs; /* Only several files repeat them enough to matter.  */
  struct map arcs;
  struct map blocks;
};

double
histogram_scale (const struct classic_range *range)
{
  uint64_t units = (range->high - range->low) / 2;
  return range->bin_count ? (double)units / range->bin_count : 0;
}

/* Why two histograms cannot be of one program, or NULL.  */
static const char *
conflict (const struct classic_range *a, const struct classic_range *b)
{
  double gap = histogram_scale (a) - histogram_scale (b);
  if (strcmp (a->unit.name, b->unit.name) != 0
      || a->unit.letter != b->unit.letter)
    return "counts another unit than";
  if (a->low == b->low && a->high == b->high)
    return a->bin_count == b->bin_count ? NULL : "has other bins than";
  if (a->low < b->high && b->low < a->high)
    return "covers other addresses than";
  return gap > 1e-6 || gap < -1e-6 ? "has bins of another size than" : NULL;
}

static struct histogram *
histogram_for (struct loader *loader, const struct classic_range *range)
{
  struct classic_data *data = loader->data;
  for (size_t i = 0; i < data->histograms.count; i++)
    {
      struct histogram *old = &data->histograms.items[i];
      const char *why = conflict (&old->range, range);
      if (why)
        {
          fail ("%s: its histogram %s one in %s; merge only profiles of one "
                "build",
                loader->name, why, data->files.items->name);
          return NULL;
        }
      if (old->range.low == range->low && old->range.high == range->high
          && (old->range.rate == range->rate || loader->request->is_compat))
        return old;
    }
  if (data->histograms.count == MAX_HISTOGRAMS)
    {
      fail ("%s: histograms of over %d ranges", loader->name, MAX_HISTOGRAMS);
      return NULL;
    }
  struct histogram *fresh = VECTOR_ADD (&data->histograms);
  fresh->range = *range;
  if (loader->request->is_compat)
    fresh->range.rate = data->histograms.items->range.rate;
  fresh->bins = xcalloc (range->bin_count, sizeof *fresh->bins);
  return fresh;
}

static bool
add_histogram (struct loader *loader, struct classic_item *item)
{
  struct histogram *histogram = histogram_for (loader, &item->range);
  for (uint32_t i = 0; histogram && i < item->range.bin_count; i++)
    {
      /* Most bins are empty, and their memory stays untouched.  */
      uint16_t count = cursor_u16 (&item->bins);
      if (count)
        histogram->bins[i] += count;
    }
  return histogram != NULL;
}

static void
add_arc (struct loader *loader, const struct classic_arc *arc)
{
  uint32_t fresh = (uint32_t)loader->data->arcs.count;
  uint32_t index
      = loader->merges_arcs
            ? map_intern (&loader->arcs, arc->caller, arc->callee, fresh)
            : fresh;
  if (index == fresh)
    *VECTOR_ADD (&loader->data->arcs) = *arc;
  else
    loader->data->arcs.items[index].calls += arc->calls;
}

static void
add_block (struct loader *loader, const struct classic_block *block)
{
  uint32_t fresh = (uint32_t)loader->data->blocks.count;
  uint32_t index = map_intern (&loader->blocks, block->address, 0, fresh);
  if (index == fresh)
    *VECTOR_ADD (&loader->data->blocks) = *block;
  else
    loader->data->blocks.items[index].count += block->count;
}

static bool
fail_to_read (const struct loader *loader, const struct classic_reader *reader,
              const void *bytes, size_t size)
{
  const char *path = object_facts (loader->data->object)->path;
  if (!classic_recognize (bytes, size))
    return fail ("%s: not a profile, or one of a newer version: %s",
                 loader->name, reader->error);
  return fail ("%s: cut off (truncated), damaged, or not a profile of %s: %s",
               loader->name, path, reader->error);
}

static bool
has_asked_format (const struct loader *loader, enum classic_layout layout)
{
  const char *format = loader->request->file_format;
  bool is_bsd = layout == CLASSIC_BSD || layout == CLASSIC_BSD44;
  return !format || is_bsd == (strcmp (format, "magic") != 0)
         || fail ("%s: not in the format '%s'; leave out --file-format",
                  loader->name, format);
}

static bool
add_bytes (struct loader *loader, const void *bytes, size_t size)
{
  struct classic_reader reader;
  if (!classic_open (&reader, bytes, size, loader->data->target))
    return fail_to_read (loader, &reader, bytes, size);
  if (!has_asked_format (loader, reader.layout))
    return false;
  struct classic_reader start = reader;
  *VECTOR_ADD (&loader->data->files)
      = (struct classic_file){ .name = xstrdup (loader->name),
                               .layout = reader.layout,
                               .version = reader.version };
  for (struct classic_item item; classic_next (&reader, &item);)
    if (item.tag == CLASSIC_ARC)
      add_arc (loader, &item.arc);
    else if (item.tag == CLASSIC_BLOCK)
      add_block (loader, &item.block);
    else if (!add_histogram (loader, &item))
      return false;
  if (reader.error)
    return fail_to_read (loader, &reader, bytes, size);
  memcpy (loader->data->files.items[loader->data->files.count - 1].records,
          reader.records, sizeof reader.records);
  return (loader->request->is_compat && reader.layout != CLASSIC_LD_PROFILE)
         || classic_check_build (loader->data->object, loader->name, start);
}

static bool
add_file (struct loader *loader, const struct input *input)
{
  int fd = input_open (input);
  if (fd < 0)
    return false;
  struct stat status;
  void *bytes = fstat (fd, &status) ? MAP_FAILED
                                    : mmap (NULL, (size_t)status.st_size,
                                            PROT_READ, MAP_PRIVATE, fd, 0);
  loader->name = input->name;
  bool ok = bytes == MAP_FAILED
                ? fail ("%s: %s", input->name, strerror (errno))
                : add_bytes (loader, bytes, (size_t)status.st_size);
  if (bytes != MAP_FAILED)
    munmap (bytes, (size_t)status.st_size);
  close (fd);
  return ok;
}

static bool
add_files (struct loader *loader, const struct inputs *inputs)
{
  bool ok = true;
  loader->merges_arcs = inputs->profiles.count > 1;
  for (size_t i = 0; ok && i < inputs->profiles.count; i++)
    ok = add_file (loader, &inputs->profiles.items[i]);
  map_free (&loader->arcs);
  map_free (&loader->blocks);
  return ok;
}

bool
classic_load (struct classic_data *data, struct profile *profile,
              const struct inputs *inputs, const struct load_request *request)
{
  struct object *object = object_open (inputs->executable, &request->search);
  if (!object)
    return false;
  profile_add_object (profile, inputs->executable, object);
  profile->objects.items->is_executable = true;
  profile->is_classic = true;
  profile->has_inner_lines = request->wants_inner_lines;
  profile->has_lines = request->wants_lines || request->wants_inlines;

  const struct object_facts *facts = object_facts (object);
  data->target
      = (struct classic_target){ facts->address_size, facts->big_endian };
  data->object = object;
  data->symbols = request->symbols;
  if (request->symbols)
    object_use_symbols (object, request->symbols);
  if (!add_files (&(struct loader){ .data = data, .request = request },
                  inputs))
    return false;
  data->is_for_compat
      = request->is_compat && data->files.items->layout != CLASSIC_LD_PROFILE;
  if (!data->is_for_compat)
    classic_attribute (data, profile);
  return true;
}

void
classic_data_free (struct classic_data *data)
{
  for (size_t i = 0; i < data->files.count; i++)
    free (data->files.items[i].name);
  for (size_t i = 0; i < data->histograms.count; i++)
    free (data->histograms.items[i].bins);
  free (data->files.items);
  free (data->histograms.items);
  free (data->arcs.items);
  free (data->blocks.items);
}

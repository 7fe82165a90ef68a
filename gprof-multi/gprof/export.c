#include "gprof-multi/gprof/export.h"

#include "gprof-multi/gprof/symbols.h"
#include "gprof-multi/load/classic.h"

#include <stdlib.h>

enum
{
  /* With bins of this size, gprof's shares of them are whole.  */
  BIN_SIZE = 2,
  MAX_CODE_SIZE = 1 << 30
};

struct export
{
  const struct profile *profile;
  uint32_t object;
  struct object *file;
  struct classic_data data;
};

/* The one object that --object has left, or else the executable.  */
static bool
choose_object (struct export *it, bool is_named)
{
  const struct profile_object *objects = it->profile->objects.items;
  size_t count = 0;
  for (uint32_t i = 0; i < it->profile->objects.count; i++)
    if (!objects[i].is_pseudo && (is_named || objects[i].is_executable))
      it->object = i, count++;
  if (!count && !is_named)
    return fail ("--format=gmon: the executable has no calls or time; name "
                 "an object that has with --object");
  if (count != 1)
    return fail ("--format=gmon: a classic file is of one object, not %zu; "
                 "name it with --object",
                 count);
  it->file = objects[it->object].file;
  if (!objects[it->object].file_path)
    return fail ("%s: its build is needed to write a classic file; give its "
                 "folder with --object-path",
                 objects[it->object].path);
  const struct object_facts *facts = object_facts (it->file);
  it->data.target
      = (struct classic_target){ facts->address_size, facts->big_endian };
  return facts->code_end - facts->code_start <= MAX_CODE_SIZE
         || fail ("%s: has over %d MB of code, too much for a classic file",
                  facts->path, MAX_CODE_SIZE >> 20);
}

/* gprof gives a bin to the function that has its second byte.  */
static uint64_t
binned_address (const struct export *it, const struct location *spot)
{
  uint64_t start = it->profile->functions.items[spot->function].address;
  struct code_function code;
  bool is_next = object_function_at (it->file, spot->address | 1, &code)
                 && code.start == (spot->address | 1) && code.start != start;
  return is_next ? spot->address - 1 : spot->address;
}

static void
add_histogram (struct export *it)
{
  const struct profile *profile = it->profile;
  const struct object_facts *facts = object_facts (it->file);
  uint32_t rate = profile->quality.hz_asked;
  struct classic_range range
      = { .low = facts->code_start & ~UINT64_C (3),
          .high = (facts->code_end + 3) & ~UINT64_C (3),
          .rate = rate && rate <= INT32_MAX ? rate : CLASSIC_BSD_RATE,
          .unit = CLASSIC_SECONDS };
  range.bin_count = (uint32_t)((range.high - range.low) / BIN_SIZE);
  uint64_t *bins = xcalloc (range.bin_count, sizeof *bins);
  *VECTOR_ADD (&it->data.histograms) = (struct histogram){ range, bins };

  /* What rounding takes from one address goes to the function's next.  */
  double *owed = xcalloc (profile->functions.count, sizeof *owed);
  for (size_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *spot = &profile->locations.items[i];
      if (profile->functions.items[spot->function].object != it->object
          || spot->seconds == 0)
        continue;
      uint64_t bin = (binned_address (it, spot) - range.low) / BIN_SIZE;
      double due = owed[spot->function] + spot->seconds * range.rate;
      uint64_t samples = due < 1e18 ? (uint64_t)(due + 0.5) : UINT64_MAX / 4;
      owed[spot->function] = due - (double)samples;
      if (bin < range.bin_count)
        bins[bin] += samples;
    }
  free (owed);
}

/* gprof drops a call that comes from none of the object's functions, so those
   from other objects come from its first one that never ran: mostly _init. */
static uint64_t
stand_in_caller (const struct export *it)
{
  struct map ran = { 0 };
  for (size_t i = 0; i < it->profile->functions.count; i++)
    {
      const struct function *function = &it->profile->functions.items[i];
      if (function->object == it->object && function->calls)
        map_intern (&ran, function->address, 0, 0);
    }
  symbol_list symbols
      = gprof_symbols (it->file, NULL, &(struct gprof_options){ 0 });
  uint64_t address = symbols.count ? symbols.items->address : 0;
  for (size_t i = symbols.count; i-- > 0;)
    if (symbols.items[i].in_code
        && symbols.items[i].address < object_facts (it->file)->text_end
        && map_find (&ran, symbols.items[i].address, 0) == NO_INDEX)
      address = symbols.items[i].address;
  if (!symbols.count)
    warning ("%s: is stripped; gprof needs a copy with symbols",
             object_facts (it->file)->path);
  free (symbols.items);
  map_free (&ran);
  return address;
}

static void
add_arcs (struct export *it)
{
  const struct profile *profile = it->profile;
  uint64_t stand_in = stand_in_caller (it);
  for (size_t i = 0; i < profile->sites.count; i++)
    {
      const struct call_site *site = &profile->sites.items[i];
      const struct arc *arc = &profile->arcs.items[site->arc];
      const struct function *callee = &profile->functions.items[arc->callee];
      bool is_inside
          = profile->functions.items[arc->caller].object == it->object;
      if (callee->object == it->object)
        *VECTOR_ADD (&it->data.arcs)
            = (struct classic_arc){ is_inside ? site->address : stand_in,
                                    callee->address, site->calls };
    }
}

bool
export_classic (FILE *out, const struct profile *profile, bool is_named)
{
  struct export it = { .profile = profile };
  if (!choose_object (&it, is_named))
    return false;
  add_histogram (&it);
  add_arcs (&it);
  bool ok = classic_save (&it.data, out, object_facts (it.file)->path, false);
  classic_data_free (&it.data);
  return ok;
}

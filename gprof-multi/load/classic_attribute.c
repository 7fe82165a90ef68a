/* Tying the addresses in classic files to functions.  A function gets only
   what lies within its own bounds, and the shares of a bin add up to it.  */

#include "gprof-multi/load/classic.h"
#include "gprof-multi/model/naming.h"
#include "gprof-multi/object/calls.h"

#include <sys/param.h>

enum
{
  PROFIL_ONE = 65536, /* In the fixed point of profil's scale.  */
  MAX_PIECES = 64,
  MAX_PROBES = 4096
};

static uint32_t
function_at (struct profile *profile, uint64_t address)
{
  struct code_function code;
  if (!object_function_at (profile->objects.items->file, address, &code))
    code = (struct code_function){ .start = address };
  return profile_code (profile, 0, &code);
}

/* Where BIN starts.  glibc's profil uses a coarse scale of its own making,
   which drifts from an even division by some bytes.  */
static uint64_t
bin_start (const struct classic_range *range, uint64_t bin)
{
  uint64_t size = range->high - range->low;
  if (!is_glibc_range (range) || 2 * (uint64_t)range->bin_count >= size)
    return range->low + size / range->bin_count * bin
           + size % range->bin_count * bin / range->bin_count;
  uint64_t scale = (uint64_t)((float)(2 * (uint64_t)range->bin_count)
                              / (float)size * PROFIL_ONE);
  return range->low + 2 * ((bin * PROFIL_ONE + scale - 1) / scale);
}

/* The part of a bin that one function covers.  */
struct piece
{
  uint64_t address;
  uint64_t function_start;
  uint64_t probes;
};

/* Find the functions from START up to END by probing each byte, or evenly
   spread ones if there are many.  Padding belongs to none.  */
static size_t
find_pieces (struct object *object, uint64_t start, uint64_t end,
             struct piece *pieces, uint64_t *probes)
{
  start = MAX (start, object_facts (object)->code_start);
  end = MAX (start, MIN (end, object_facts (object)->code_end));
  size_t count = 0;
  uint64_t step = (end - start) / MAX_PROBES + 1;
  for (uint64_t i = 0; i < (end - start) / step; i++)
    {
      struct code_function code;
      uint64_t address = start + i * step;
      if (!object_function_at (object, address, &code))
        continue;
      if (!count || pieces[count - 1].function_start != code.start)
        {
          if (count == MAX_PIECES)
            break;
          pieces[count++] = (struct piece){ address, code.start, 0 };
        }
      pieces[count - 1].probes++;
      ++*probes;
    }
  return count;
}

static void
add_bin (struct profile *profile, const struct histogram *histogram,
         uint32_t bin)
{
  const struct classic_range *range = &histogram->range;
  struct piece pieces[MAX_PIECES];
  uint64_t start = bin_start (range, bin), probes = 0;
  size_t count = find_pieces (profile->objects.items->file, start,
                              bin_start (range, bin + 1ULL), pieces, &probes);
  if (!count)
    pieces[count++] = (struct piece){ start, start, probes = 1 };
  uint64_t samples = histogram->bins[bin], passed = 0, given = 0;
  for (size_t i = 0; i < count; i++)
    {
      passed += pieces[i].probes;
      uint64_t due = (samples * passed + probes / 2) / probes;
      double share = (double)pieces[i].probes / (double)probes;
      profile_add_time (
          profile,
          profile_locate (profile, function_at (profile, pieces[i].address),
                          pieces[i].address),
          STATE_RUNNING, due - given, (double)samples * share / range->rate);
      given = due;
    }
}

/* An address inside the call that ARC stands for.  glibc rounds the return
   address down, at times into the function before.  */
static uint64_t
call_address (struct object *object, const struct classic_arc *arc,
              uint64_t target, bool is_rounded)
{
  uint64_t step = is_rounded ? 2 * object_facts (object)->address_size : 1;
  uint64_t last = arc->caller + step - 1;
  uint64_t found = find_return_address (object, arc->caller, last + 1, target);
  if (found)
    return found - 1;
  /* It is an indirect call or a tail call.  */
  struct code_function code;
  if (!is_rounded)
    return arc->caller - follows_call (object, arc->caller);
  if (object_function_at (object, arc->caller, &code)
      && last - code.start < code.size)
    return arc->caller;
  for (uint64_t address = arc->caller; address <= last; address++)
    if (follows_call (object, address))
      return address - 1;
  return object_function_at (object, arc->caller, &code) ? arc->caller : last;
}

/* Whether the callers lie on glibc's grid.  */
static bool
callers_are_rounded (const struct classic_data *data)
{
  uint64_t step = 2 * data->target.address_size;
  for (size_t i = 0; i < data->arcs.count; i++)
    if ((data->arcs.items[i].caller - data->histograms.items->range.low)
        % step)
      return false;
  return true;
}

static void
add_arcs (const struct classic_data *data, struct profile *profile,
          enum counting counting)
{
  struct object *object = profile->objects.items->file;
  const struct object_facts *facts = object_facts (object);
  bool is_rounded = counting == COUNTED && data->histograms.count
                    && is_glibc_range (&data->histograms.items->range)
                    && callers_are_rounded (data);
  uint32_t outside = NO_INDEX;
  for (size_t i = 0; i < data->arcs.count; i++)
    {
      const struct classic_arc *arc = &data->arcs.items[i];
      /* A library's function, at an address that nothing can name.  */
      if (arc->callee < facts->code_start || arc->callee >= facts->code_end)
        continue;
      uint32_t callee = function_at (profile, arc->callee), caller;
      uint64_t site = 0;
      if (arc->caller == CLASSIC_OUTSIDE)
        {
          if (outside == NO_INDEX)
            outside = profile_add_pseudo (profile, ROW_OUTSIDE);
          caller = outside;
        }
      else
        {
          site = call_address (object, arc,
                               profile->functions.items[callee].address,
                               is_rounded);
          caller = function_at (profile, site);
        }
      profile_count (profile, caller, site, callee, arc->calls, counting);
    }
}

void
classic_attribute (const struct classic_data *data, struct profile *profile)
{
  bool at_symbol = data->files.items->layout == CLASSIC_LD_PROFILE;
  for (size_t i = 0; i < data->arcs.count; i++)
    at_symbol |= data->arcs.items[i].caller == CLASSIC_OUTSIDE;
  struct profile_object *object = profile->objects.items;
  object->libcalls = at_symbol;
  object->instrumented = !at_symbol && data->arcs.count;
  for (size_t i = 0; i < data->histograms.count; i++)
    {
      const struct histogram *histogram = &data->histograms.items[i];
      profile->quality.hz_asked = histogram->range.rate;
      for (uint32_t bin = 0; bin < histogram->range.bin_count; bin++)
        if (histogram->bins[bin])
          add_bin (profile, histogram, bin);
    }
  add_arcs (data, profile, at_symbol ? COUNTED_AT_SYMBOL : COUNTED);
  for (size_t i = 0; i < data->blocks.count; i++)
    function_at (profile, data->blocks.items[i].address);
}

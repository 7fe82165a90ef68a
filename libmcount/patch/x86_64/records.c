#include "libmcount/patch/x86_64/records.h"

#include "libmcount/base/clock.h"
#include "libmcount/state/process.h"
#include "libmcount/store/store.h"

/* Readers take no record above twice this many pairs.  */
enum
{
  MOST_PAIRS = 1 << 20
};

static bool
add_coverage (const struct code *code, gmon_ref object)
{
  uint32_t count = lesser (code->part_count, MOST_PAIRS);
  struct gmon_coverage *record
      = counters_add_record (sizeof *record + count * sizeof (uint32_t[2]));
  if (!record)
    return false;
  record->object = object;
  record->undescribed = code->undescribed;
  record->extent_count = count;
  uint32_t *out = (uint32_t *)(record + 1);
  for (uint32_t i = 0; i < code->part_count; i++)
    {
      const struct part *part = &code->parts[i];
      record->functions += (part->flags & PART_IS_FUNCTION) != 0;
      record->counted += (part->flags & PART_IS_COUNTED) != 0;
      if (i < count)
        {
          *out++ = part->start;
          *out++ = part->size;
        }
    }
  store_publish (&own_store, &record->record, GMON_COVERAGE);
  return true;
}

static void
add_sites (const struct patch *patch, uint32_t first)
{
  const struct code *code = &patch->code;
  uint32_t count = lesser (code->site_count - first, MOST_PAIRS);
  struct gmon_sites *record
      = counters_add_record (sizeof *record + count * sizeof (uint32_t[2]));
  if (!record)
    return;
  record->object = patch->object->ref;
  record->first = patch->share.first_counter + first;
  record->count = count;
  uint32_t *out = (uint32_t *)(record + 1);
  for (uint32_t i = first; i < first + count; i++)
    {
      *out++ = code->sites[i].end;
      *out++ = code->parts[code->sites[i].callee].start;
    }
  store_publish (&own_store, &record->record, GMON_SITES);
}

void
record_patch (struct patch *patch)
{
  if (!patch->is_counting || !own_store.header || counters_are_given_up ()
      || patch->generation == process_generation
      || patch->object->state == OBJECT_GONE
      || !add_coverage (&patch->code, patch->object->ref))
    return;
  patch->generation = process_generation;
  for (uint32_t i = 0; i < patch->code.site_count; i += MOST_PAIRS)
    add_sites (patch, i);
}

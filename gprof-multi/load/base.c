/* A sum or a snapshot has its records in other places than the file that it
   was made from, so entries are matched by digests of what they stand for.  */

#include "gprof-multi/load/base.h"

#include "gmon/digest.h"

#include <stdlib.h>
#include <sys/param.h>

#define DIGEST(...)                                                           \
  hash_words ((const uint64_t[]){ __VA_ARGS__ },                              \
              COUNT_OF (((const uint64_t[]){ __VA_ARGS__ })))

/* Keys of a process's own amounts.  */
enum
{
  LOST_CALLS,
  LOST_SAMPLES,
  LAST_EVENT,
  ALL_COUNTS /* Its calls and samples together.  */
};

/* The digests of one section.  */
struct keys
{
  uint64_t process;
  uint64_t *objects; /* By link, as are the next two.  */
  uint64_t *threads;
  uint64_t *frames;
};

static struct keys
keys_of (const struct section *section)
{
  const item_list *objects = &section->items[GMON_OBJECT],
                  *threads = &section->items[GMON_THREAD];
  struct keys keys = {
    process_identity (&section_process (section)->process),
    xcalloc (objects->count + 1, sizeof (uint64_t)),
    xcalloc (threads->count + 1, sizeof (uint64_t)),
    xcalloc (section->entries[GMON_FRAMES].count + 1, sizeof (uint64_t)),
  };
  for (size_t i = 0; i < objects->count; i++)
    keys.objects[i + 1] = DIGEST (hash_string (objects->items[i].tail),
                                  objects->items[i].object.bias);
  for (size_t i = 0; i < threads->count; i++)
    keys.threads[i + 1]
        = gmon_digest (threads->items[i].thread.tid,
                       threads->items[i].thread.name, GMON_THREAD_NAME_SIZE);
  for (size_t i = 0; i < section->entries[GMON_FRAMES].count; i++)
    {
      const struct gmon_frame *frame
          = &section->entries[GMON_FRAMES].items[i].frame;
      keys.frames[i + 1]
          = DIGEST (keys.frames[frame->caller], keys.objects[frame->object],
                    frame->address);
    }
  return keys;
}

static void
keys_free (struct keys *keys)
{
  free (keys->objects);
  free (keys->threads);
  free (keys->frames);
}

/* What ENTRY of TYPE counts, in whatever thread.  */
static uint64_t
key_of (const struct keys *keys, uint32_t type, const struct gmon_entry *entry)
{
  const struct gmon_sample *sample = &entry->sample;
  if (type == GMON_SAMPLES)
    return DIGEST (keys->frames[sample->frame], sample->activity,
                   sample->walk_end, sample->cause, sample->system_call);
  return DIGEST (type, keys->objects[entry->object], entry->arc.callee,
                 keys->objects[entry->arc.caller_object], entry->arc.caller);
}

static struct amount *
amount_for (struct base *base, uint64_t process, uint64_t key)
{
  uint32_t fresh = (uint32_t)base->amounts.count;
  uint32_t index = map_intern (&base->index, process, key, fresh);
  return index == fresh ? VECTOR_ADD (&base->amounts)
                        : &base->amounts.items[index];
}

static struct amount
amount_in (uint32_t type, struct gmon_entry *entry)
{
  return (
      struct amount){ *entry_counter (entry, gmon_layout_of (type)->counter),
                      type == GMON_SAMPLES ? entry->sample.ns : 0 };
}

static void
set_amount (uint32_t type, struct gmon_entry *entry, struct amount amount)
{
  *entry_counter (entry, gmon_layout_of (type)->counter) = amount.count;
  if (type == GMON_SAMPLES)
    entry->sample.ns = amount.ns;
}

static void
add (struct amount *sum, struct amount part)
{
  sum->count += part.count;
  sum->ns += part.ns;
}

/* What ONE and OTHER have in common.  */
static struct amount
least (struct amount one, struct amount other)
{
  return (struct amount){ MIN (one.count, other.count),
                          MIN (one.ns, other.ns) };
}

static struct amount
less (struct amount whole, struct amount part)
{
  part = least (whole, part);
  return (struct amount){ whole.count - part.count, whole.ns - part.ns };
}

/* A place among the entries of a section that count something.  */
struct counted
{
  uint32_t type;
  size_t next;
  struct gmon_entry *entry;
};

/* Move AT, which is zeroed at first, to the next; false after the last.  */
static bool
next_counted (const struct section *section, struct counted *at)
{
  for (; at->type < GMON_TYPES; at->type++, at->next = 0)
    if (at->next < section->entries[at->type].count
        && gmon_layout_of (at->type)->counter)
      {
        at->entry = &section->entries[at->type].items[at->next++];
        return true;
      }
  return false;
}

struct reading
{
  struct base *base;
  struct census census;
  size_t sections;
};

static void
add_section (struct base *base, struct section *section)
{
  struct keys keys = keys_of (section);
  const struct gmon_process *process = &section_process (section)->process;
  amount_for (base, keys.process, LOST_CALLS)->count = process->lost_calls;
  *amount_for (base, keys.process, LOST_SAMPLES)
      = (struct amount){ process->lost_samples, process->lost_ns };
  for (struct counted at = { 0 }; next_counted (section, &at);)
    {
      uint64_t key = key_of (&keys, at.type, at.entry);
      add (amount_for (base, keys.process, key),
           amount_in (at.type, at.entry));
      add (amount_for (base, keys.process, ALL_COUNTS),
           amount_in (at.type, at.entry));
      if (at.type == GMON_SAMPLES)
        add (amount_for (base, keys.process,
                         DIGEST (key, keys.threads[at.entry->sample.thread])),
             amount_in (at.type, at.entry));
    }
  struct amount *last = amount_for (base, keys.process, LAST_EVENT);
  for (size_t i = 0; i < section->entries[GMON_EVENTS].count; i++)
    last->ns = MAX (last->ns, section->entries[GMON_EVENTS].items[i].event.ns);
  keys_free (&keys);
}

/* Of several states of one process, the fullest counts.  */
static bool
read_section (struct section *section, void *context)
{
  struct reading *reading = context;
  const struct sighting *all = reading->census.sightings.items;
  size_t index = reading->sections++;
  if (index < reading->census.sightings.count
      && all[all[index].process].latest == index)
    add_section (reading->base, section);
  return true;
}

bool
base_load (struct base *base, const struct inputs *inputs)
{
  struct reading reading = { .base = base };
  bool ok = census_take (&reading.census, inputs);
  for (size_t i = 0; ok && i < inputs->profiles.count; i++)
    ok = sections_read (&inputs->profiles.items[i], true, read_section,
                        &reading);
  census_free (&reading.census);
  return ok;
}

void
base_free (struct base *base)
{
  map_free (&base->index);
  free (base->amounts.items);
}

/* Take off ENTRY what is left under KEY, but at most what is left under LIMIT,
   and use that up under both.  */
static void
take (struct base *base, const struct keys *keys, uint64_t key, uint64_t limit,
      uint32_t type, struct gmon_entry *entry)
{
  uint32_t own = map_find (&base->index, keys->process, key);
  uint32_t all = map_find (&base->index, keys->process, limit);
  if (own == NO_INDEX || all == NO_INDEX)
    return;
  struct amount *left = base->amounts.items;
  struct amount taken
      = least (amount_in (type, entry), least (left[own], left[all]));
  set_amount (type, entry, less (amount_in (type, entry), taken));
  left[own] = less (left[own], taken);
  if (all != own)
    left[all] = less (left[all], taken);
}

static void
drop_events_until (struct section *section, uint64_t ns)
{
  struct gmon_entry *events = section->entries[GMON_EVENTS].items;
  size_t kept = 0;
  for (size_t i = 0; i < section->entries[GMON_EVENTS].count; i++)
    if (events[i].event.ns > ns)
      events[kept++] = events[i];
  section->entries[GMON_EVENTS].count = kept;
}

void
base_take_off (struct base *base, struct section *section)
{
  struct gmon_process *process = &section_process (section)->process;
  if (map_find (&base->index, process_identity (process), LOST_CALLS)
      == NO_INDEX)
    return;
  struct keys keys = keys_of (section);
  uint64_t counts = 0;
  /* A thread can be renamed, or summed with others once it has ended.  What is
     not found in its own thread is taken from any with that stack.  */
  for (struct counted at = { 0 }; next_counted (section, &at);)
    {
      counts += amount_in (at.type, at.entry).count;
      uint64_t key = key_of (&keys, at.type, at.entry);
      if (at.type == GMON_SAMPLES)
        take (base, &keys, DIGEST (key, keys.threads[at.entry->sample.thread]),
              key, at.type, at.entry);
    }
  for (struct counted at = { 0 }; next_counted (section, &at);)
    {
      uint64_t key = key_of (&keys, at.type, at.entry);
      take (base, &keys, key, key, at.type, at.entry);
    }
  base->was_met = true;
  base->is_later
      |= counts < amount_for (base, keys.process, ALL_COUNTS)->count;
  process->lost_calls -= MIN (
      process->lost_calls, amount_for (base, keys.process, LOST_CALLS)->count);
  struct amount lost
      = less ((struct amount){ process->lost_samples, process->lost_ns },
              *amount_for (base, keys.process, LOST_SAMPLES));
  process->lost_samples = lost.count;
  process->lost_ns = lost.ns;
  drop_events_until (section, amount_for (base, keys.process, LAST_EVENT)->ns);
  keys_free (&keys);
}

bool
base_check (const struct base *base, const char *file)
{
  if (!base->was_met)
    return fail ("%s: is no earlier state of %s, with which it shares no "
                 "process; to compare two runs, use --diff",
                 base->file, file);
  return !base->is_later
         || fail ("%s: holds more than %s, so it is the later state of the "
                  "two; give the earlier one to --base",
                  base->file, file);
}

void
base_advance (struct base *base, struct section *section)
{
  uint64_t process = process_identity (&section_process (section)->process);
  for (struct counted at = { 0 }; next_counted (section, &at);)
    {
      /* In one file, an entry keeps its place.  */
      struct amount *known = amount_for (
          base, process,
          DIGEST (at.entry->ref, at.entry->key,
                  at.type == GMON_SAMPLES ? 0 : at.entry->arc.caller));
      struct amount now = amount_in (at.type, at.entry);
      set_amount (at.type, at.entry, less (now, *known));
      *known = now;
    }
}

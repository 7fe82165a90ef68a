#include "gprof-multi/report/html/stacks.h"

#include "gprof-multi/report/html/packed.h"
#include "gprof-multi/report/html/rows.h"
#include "gprof-multi/support/sort.h"

#include <stdlib.h>

static void
put_sites (struct json *json, const struct profile *profile,
           const uint32_t *numbers, struct page_files *files)
{
  packed_numbers list = { 0 };
  size_t count = profile->frames.count ? profile->locations.count : 0;
  packed_add (&list, count);
  for (size_t i = 0; i < count; i++)
    {
      const struct location *site = &profile->locations.items[i];
      uint32_t object = profile->functions.items[site->function].object;
      bool has_line = files && site->place.file && site->place.line;
      packed_add (&list, number_in_page (numbers, site->function));
      packed_add (&list, site->inlined_into != NO_INDEX);
      packed_add (&list,
                  has_line ? page_file (files, object, site->place) + 1 : 0);
      packed_add (&list, has_line ? site->place.line : 0);
      packed_add (&list, files ? site->address : 0);
    }
  put_packed (json, "sites", &list);
}

/* A new array with the place of each of FRAMES in depth-first order.  */
static uint32_t *
depth_first_places (const stack_tree *frames)
{
  /* At first, how many frames are under each; then, its next free place.  */
  uint32_t *room = xcalloc (frames->count, sizeof *room);
  for (size_t i = frames->count; i--;)
    if (frames->items[i].parent != NO_INDEX)
      room[frames->items[i].parent] += room[i] + 1;
  uint32_t *places = xcalloc (frames->count, sizeof *places);
  uint32_t next_outermost = 0;
  for (size_t i = 0; i < frames->count; i++)
    {
      uint32_t parent = frames->items[i].parent;
      uint32_t *next = parent == NO_INDEX ? &next_outermost : &room[parent];
      places[i] = *next;
      *next += room[i] + 1;
      room[i] = places[i] + 1;
    }
  free (room);
  return places;
}

static void
put_nodes (struct json *json, const struct profile *profile,
           const uint32_t *places)
{
  const struct stack_node *frames = profile->frames.items;
  uint32_t *order = xcalloc (profile->frames.count, sizeof *order);
  for (uint32_t i = 0; i < profile->frames.count; i++)
    order[places[i]] = i;

  size_t root = profile->locations.count;
  uint32_t *seen_under = xcalloc (root + 1, sizeof *seen_under);
  struct map choices = { 0 };
  packed_numbers list = { 0 };
  for (size_t i = 0; i < profile->frames.count; i++)
    {
      const struct stack_node *frame = &frames[order[i]];
      uint32_t up = 0;
      for (uint32_t at = i ? order[i - 1] : NO_INDEX; at != frame->parent;
           at = frames[at].parent)
        up++;
      size_t above
          = frame->parent == NO_INDEX ? root : frames[frame->parent].location;
      uint32_t choice
          = map_intern (&choices, above, frame->location, seen_under[above]);
      packed_add (&list, 2 * (uint64_t)choice + (up > 0));
      if (up)
        packed_add (&list, up);
      if (choice == seen_under[above])
        {
          packed_add (&list, frame->location);
          seen_under[above]++;
        }
    }
  put_packed (json, "nodes", &list);
  map_free (&choices);
  free (seen_under);
  free (order);
}

static void
put_weights (struct json *json, const struct profile *profile,
             const uint32_t *places)
{
  packed_numbers list = { 0 };
  size_t count = profile->frames.count ? profile->weights.count : 0;
  packed_add (&list, count);
  for (size_t i = 0; i < count; i++)
    {
      const struct thread_weight *weight = &profile->weights.items[i];
      packed_add (&list, weight->thread);
      packed_add (&list, places[weight->stack.frame]);
      packed_add (&list, weight->state);
      packed_add (&list, weight->samples);
      packed_add (&list, nanoseconds (weight->seconds));
    }
  put_packed (json, "weights", &list);
}

void
put_stacks (struct json *json, const struct profile *profile,
            const uint32_t *numbers, struct page_files *files)
{
  uint32_t *places = depth_first_places (&profile->frames);
  json_open (json, "stacks", '{');
  json_count (json, "nodeCount", profile->frames.count);
  put_sites (json, profile, numbers, files);
  put_nodes (json, profile, places);
  put_weights (json, profile, places);
  json_close (json, '}');
  free (places);
}

static uint32_t
thread_of (const struct profile *profile, uint32_t event)
{
  uint32_t weight = profile->timeline.events.items[event].weight;
  return profile->weights.items[weight].thread;
}

static int
by_thread_and_time (const void *context, uint32_t left, uint32_t right)
{
  const struct profile *profile = context;
  const struct event *events = profile->timeline.events.items;
  int order = COMPARE (thread_of (profile, left), thread_of (profile, right));
  return order ? order : COMPARE (events[left].end, events[right].end);
}

static uint64_t
microseconds (double seconds)
{
  return seconds > 0 ? (nanoseconds (seconds) / 500 + 1) / 2 : 0;
}

static void
add_track (packed_numbers *list, const struct profile *profile,
           const uint32_t *order, size_t count)
{
  packed_add (list, thread_of (profile, order[0]));
  packed_add (list, count);
  uint64_t previous = 0;
  for (size_t i = 0; i < count; i++)
    {
      const struct event *event = &profile->timeline.events.items[order[i]];
      uint64_t end = microseconds (event->end);
      packed_add (list, end - previous);
      packed_add (list, microseconds (event->seconds));
      packed_add (list, event->weight);
      previous = end;
    }
}

void
put_timeline (struct json *json, const struct profile *profile)
{
  const struct timeline *timeline = &profile->timeline;
  uint32_t *order
      = sorted_indexes (timeline->events.count, by_thread_and_time, profile);
  index_list ends = { 0 };
  for (uint32_t i = 1; i <= timeline->events.count; i++)
    if (i == timeline->events.count
        || thread_of (profile, order[i]) != thread_of (profile, order[i - 1]))
      *VECTOR_ADD (&ends) = i;

  packed_numbers list = { 0 };
  packed_add (&list, ends.count);
  for (size_t i = 0, start = 0; i < ends.count; start = ends.items[i++])
    add_track (&list, profile, order + start, ends.items[i] - start);
  json_open (json, "timeline", '{');
  json_number (json, "keptFrom", timeline->kept_from);
  put_packed (json, "events", &list);
  json_close (json, '}');
  free (ends.items);
  free (order);
}

#include "gprof-multi/load/samples.h"

#include "gprof-multi/model/globs.h"
#include "gprof-multi/model/naming.h"

#include <stdlib.h>
#include <sys/param.h>

/* A frame of the section's tree of raw addresses, once it is named.  A stack
   that was cut hangs under <cut>, so a frame can end two stacks.  */
struct named_frame
{
  bool is_named[2]; /* By whether it was cut.  */
  struct stack stacks[2];
  uint32_t function;
  uint64_t address;
};

struct sampler
{
  struct places *places;
  struct named_frame *frames; /* By link.  */
  uint32_t *threads;   /* By link: 1 more than the index in the profile.  */
  uint32_t *weight_of; /* The same for samples, if weights are kept.  */
  VECTOR (uint32_t) path;
  struct map weights;
};

/* Generated code without a name is unknown code, and a run of such frames is
 * one.  */
static bool
continues_unknown (const struct sampler *sampler, uint32_t link)
{
  const struct places *places = sampler->places;
  uint32_t caller
      = places->section->entries[GMON_FRAMES].items[link - 1].frame.caller;
  return sampler->frames[link].function == places->pseudo[ROW_UNKNOWN]
         && sampler->frames[caller].function == places->pseudo[ROW_UNKNOWN];
}

static struct stack
stack_of_frame (struct sampler *sampler, uint32_t link, bool is_cut)
{
  struct places *places = sampler->places;
  const struct gmon_entry *frames
      = places->section->entries[GMON_FRAMES].items;
  for (; link && !sampler->frames[link].is_named[is_cut];
       link = frames[link - 1].frame.caller)
    *VECTOR_ADD (&sampler->path) = link;
  struct stack stack
      = link ? sampler->frames[link].stacks[is_cut] : EMPTY_STACK;
  if (!link && is_cut)
    stack = profile_push (places->profile, stack,
                          pseudo_function (places, ROW_CUT), 0);
  while (sampler->path.count)
    {
      link = sampler->path.items[--sampler->path.count];
      const struct gmon_frame *frame = &frames[link - 1].frame;
      struct named_frame *named = &sampler->frames[link];
      struct place place = place_at (places, frame->object, frame->address);
      named->function = place_function (places, &place);
      named->address = place.address;
      named->is_named[is_cut] = true;
      if (frame->caller && continues_unknown (sampler, link))
        {
          named->stacks[is_cut] = stack;
          continue;
        }
      stack = named->stacks[is_cut] = profile_push (
          places->profile, stack, named->function, named->address);
    }
  return stack;
}

/* Time with no thread record goes to a thread with no name.  */
static struct profile_thread
describe_thread (const struct section *section, uint32_t link)
{
  struct gmon_thread thread = { 0 };
  if (link)
    thread = section->items[GMON_THREAD].items[link - 1].thread;
  return (struct profile_thread){
    .tid = thread.tid,
    .name = xasprintf ("%.*s", GMON_THREAD_NAME_SIZE, thread.name)
  };
}

void
keep_threads (struct section *section, const string_list *globs)
{
  size_t count = section->items[GMON_THREAD].count;
  bool *is_wanted = xcalloc (count + 1, sizeof *is_wanted);
  for (uint32_t link = 0; link <= count; link++)
    {
      struct profile_thread thread = describe_thread (section, link);
      is_wanted[link] = globs_match (globs, thread.name)
                        || globs_match_id (globs, thread.tid);
      free (thread.name);
    }
  for (size_t i = 0; i < section->entries[GMON_SAMPLES].count; i++)
    {
      struct gmon_sample *sample
          = &section->entries[GMON_SAMPLES].items[i].sample;
      if (!is_wanted[sample->thread])
        sample->samples = sample->ns = 0;
    }
  free (is_wanted);
}

static uint32_t
thread_of_link (struct sampler *sampler, uint32_t link)
{
  struct profile *profile = sampler->places->profile;
  if (!sampler->threads[link])
    {
      struct profile_thread *thread = VECTOR_ADD (&profile->threads);
      *thread = describe_thread (sampler->places->section, link);
      thread->process = (uint32_t)profile->processes.count - 1;
      sampler->threads[link] = (uint32_t)profile->threads.count;
    }
  return sampler->threads[link] - 1;
}

static uint32_t
keep_weight (struct sampler *sampler, const struct thread_weight *weight)
{
  struct profile *profile = sampler->places->profile;
  uint32_t fresh = (uint32_t)profile->weights.count;
  uint32_t index = map_intern (
      &sampler->weights,
      (uint64_t)weight->thread * TIME_STATES + weight->state,
      profile->has_lines ? weight->stack.frame : weight->stack.node, fresh);
  if (index == fresh)
    *VECTOR_ADD (&profile->weights) = *weight;
  else
    {
      profile->weights.items[index].samples += weight->samples;
      profile->weights.items[index].seconds += weight->seconds;
    }
  return index;
}

static enum time_state
state_of (const struct gmon_sample *sample)
{
  switch (sample->activity)
    {
    case GMON_ACTIVITY_BLOCKED:
      return STATE_BLOCKED;
    case GMON_ACTIVITY_RUNNABLE:
      return STATE_RUNNABLE;
    case GMON_ACTIVITY_KERNEL:
      return sample->cause == GMON_CAUSE_SYSTEM_CALL  ? STATE_SYSTEM_CALL
             : sample->cause == GMON_CAUSE_PAGE_FAULT ? STATE_PAGE_FAULT
                                                      : STATE_KERNEL;
    default:
      return STATE_RUNNING;
    }
}

static void
add_quality (struct places *places, const struct gmon_sample *sample,
             const struct thread_weight *weight)
{
  struct quality *quality = &places->profile->quality;
  quality->samples_by_end[sample->walk_end] += sample->samples;
  quality->seconds_by_state[weight->state] += weight->seconds;
  if (sample->walk_end == GMON_WALK_NOT_TAKEN)
    {
      quality->unsampled_seconds += weight->seconds;
      quality
          ->unsampled_by_cause[sample->cause < GMON_CAUSES ? sample->cause : 0]
          += weight->seconds;
    }
}

static void
add_sample (struct sampler *sampler, size_t index)
{
  struct places *places = sampler->places;
  struct profile *profile = places->profile;
  const struct gmon_sample *sample
      = &places->section->entries[GMON_SAMPLES].items[index].sample;
  if (!sample->samples && !sample->ns)
    return;
  bool is_cut = sample->walk_end != GMON_WALK_NOT_TAKEN
                && sample->walk_end != GMON_WALK_WHOLE;
  struct thread_weight weight = {
    .thread = thread_of_link (sampler, sample->thread),
    .stack = stack_of_frame (sampler, sample->frame, is_cut),
    .state = state_of (sample),
    .samples = sample->samples,
    .seconds = (double)sample->ns / 1e9,
  };
  profile->nodes.items[weight.stack.node].seconds += weight.seconds;
  if (profile->has_lines)
    profile->frames.items[weight.stack.frame].seconds += weight.seconds;
  if (places->part)
    *VECTOR_ADD (&places->part->times)
        = (struct node_time){ weight.stack.node, weight.seconds };
  const struct named_frame *innermost = &sampler->frames[sample->frame];
  profile_add_time (
      profile,
      profile_locate (profile, innermost->function, innermost->address),
      weight.state, weight.samples, weight.seconds);
  profile_charge_thread (profile, &weight);
  add_quality (places, sample, &weight);
  if (places->request->wants_weights || places->request->wants_events)
    sampler->weight_of[index + 1] = keep_weight (sampler, &weight) + 1;
}

static void
add_events (const struct sampler *sampler)
{
  const struct section *section = sampler->places->section;
  struct profile *profile = sampler->places->profile;
  struct timeline *timeline = &profile->timeline;
  uint64_t start_ns
      = section_process (section)->process.start_ns - profile->start_ns;
  for (size_t i = 0; i < section->entries[GMON_EVENTS].count; i++)
    {
      const struct gmon_event *event
          = &section->entries[GMON_EVENTS].items[i].event;
      double end = (double)(start_ns + event->ns) / 1e9;
      timeline->end = MAX (timeline->end, end);
      if (sampler->weight_of[event->sample])
        *VECTOR_ADD (&timeline->events)
            = (struct event){ end, event->weight / 1e9,
                              sampler->weight_of[event->sample] - 1 };
    }
}

void
add_samples (struct places *places)
{
  const struct section *section = places->section;
  size_t count = section->entries[GMON_SAMPLES].count;
  struct sampler sampler = {
    .places = places,
    .frames = xcalloc (section->entries[GMON_FRAMES].count + 1,
                       sizeof *sampler.frames),
    .threads
    = xcalloc (section->items[GMON_THREAD].count + 1, sizeof *sampler.threads),
    .weight_of = xcalloc (count + 1, sizeof *sampler.weight_of),
  };
  for (size_t i = 0; i < count; i++)
    add_sample (&sampler, i);
  if (places->request->wants_events)
    add_events (&sampler);
  free (sampler.frames);
  free (sampler.threads);
  free (sampler.weight_of);
  free (sampler.path.items);
  map_free (&sampler.weights);
}

#include "gprof-multi/load/samples.h"

#include "gprof-multi/model/globs.h"
#include "gprof-multi/model/naming.h"

#include <stdlib.h>

/* A frame of the section's tree of raw addresses, once it is named.  A stack
   that was cut hangs under <cut>, so a frame can end two stacks.  */
struct named_frame
{
  bool is_named[2]; /* By whether it was cut.  */
  struct stack stacks[2];
  uint32_t function;
  uint64_t address;
};

struct thread_state
{
  bool is_unwanted;
  uint32_t link; /* 1 more than its index in the profile.  */
};

struct sampler
{
  struct places *places;
  struct named_frame *frames;   /* By link.  */
  struct thread_state *threads; /* By link.  */
  VECTOR (uint32_t) path;
  struct map weights;
};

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
      stack = named->stacks[is_cut] = profile_push (
          places->profile, stack, named->function, named->address);
    }
  return stack;
}

/* Time with no thread record goes to a thread with no name.  */
static struct profile_thread
describe_thread (const struct places *places, uint32_t link)
{
  struct gmon_thread thread = { 0 };
  if (link)
    thread = places->section->items[GMON_THREAD].items[link - 1].thread;
  return (struct profile_thread){
    .process = (uint32_t)places->profile->processes.count - 1,
    .tid = thread.tid,
    .name = xasprintf ("%.*s", GMON_THREAD_NAME_SIZE, thread.name),
  };
}

static uint32_t
thread_of_link (struct sampler *sampler, uint32_t link)
{
  struct profile *profile = sampler->places->profile;
  if (!sampler->threads[link].link)
    {
      *VECTOR_ADD (&profile->threads)
          = describe_thread (sampler->places, link);
      sampler->threads[link].link = (uint32_t)profile->threads.count;
    }
  return sampler->threads[link].link - 1;
}

static void
keep_weight (struct sampler *sampler, const struct thread_weight *weight)
{
  struct profile *profile = sampler->places->profile;
  uint32_t fresh = (uint32_t)profile->weights.count;
  uint32_t index = map_intern (
      &sampler->weights, weight->thread,
      profile->has_lines ? weight->stack.frame : weight->stack.node, fresh);
  if (index == fresh)
    {
      *VECTOR_ADD (&profile->weights) = *weight;
      return;
    }
  struct thread_weight *sum = &profile->weights.items[index];
  sum->samples += weight->samples;
  sum->seconds += weight->seconds;
  sum->blocked_seconds += weight->blocked_seconds;
  sum->runnable_seconds += weight->runnable_seconds;
}

static void
add_sample (struct sampler *sampler, const struct gmon_sample *sample)
{
  struct profile *profile = sampler->places->profile;
  double seconds = (double)sample->ns / 1e9;
  bool was_taken = sample->walk_end != GMON_WALK_NOT_TAKEN;
  bool is_cut = was_taken && sample->walk_end != GMON_WALK_WHOLE;
  struct stack stack = stack_of_frame (sampler, sample->frame, is_cut);
  const struct named_frame *innermost = &sampler->frames[sample->frame];
  profile->nodes.items[stack.node].seconds += seconds;
  if (profile->has_lines)
    profile->frames.items[stack.frame].seconds += seconds;
  if (sampler->places->part)
    *VECTOR_ADD (&sampler->places->part->times)
        = (struct node_time){ stack.node, seconds };
  profile_add_time (
      profile,
      profile_locate (profile, innermost->function, innermost->address),
      sample->samples, seconds);
  profile->quality.samples_by_end[sample->walk_end] += sample->samples;
  if (!was_taken)
    profile->quality.unsampled_seconds += seconds;

  struct thread_weight weight = {
    .thread = thread_of_link (sampler, sample->thread),
    .stack = stack,
    .samples = sample->samples,
    .seconds = seconds,
    .blocked_seconds = sample->activity == GMON_ACTIVITY_BLOCKED ? seconds : 0,
    .runnable_seconds
    = sample->activity == GMON_ACTIVITY_RUNNABLE ? seconds : 0,
  };
  profile_charge_thread (profile, &weight);
  if (sampler->places->request->wants_weights)
    keep_weight (sampler, &weight);
}

void
add_samples (struct places *places)
{
  const string_list *threads = &places->request->threads;
  const struct section *section = places->section;
  size_t thread_count = section->items[GMON_THREAD].count;
  struct sampler sampler = {
    .places = places,
    .frames = xcalloc (section->entries[GMON_FRAMES].count + 1,
                       sizeof *sampler.frames),
    .threads = xcalloc (thread_count + 1, sizeof *sampler.threads),
  };
  for (uint32_t link = 0; threads->count && link <= thread_count; link++)
    {
      struct profile_thread thread = describe_thread (places, link);
      sampler.threads[link].is_unwanted
          = !globs_match (threads, thread.name)
            && !globs_match_id (threads, thread.tid);
      free (thread.name);
    }
  for (size_t i = 0; i < section->entries[GMON_SAMPLES].count; i++)
    {
      const struct gmon_sample *sample
          = &section->entries[GMON_SAMPLES].items[i].sample;
      if ((sample->samples || sample->ns)
          && !sampler.threads[sample->thread].is_unwanted)
        add_sample (&sampler, sample);
    }
  free (sampler.frames);
  free (sampler.threads);
  free (sampler.path.items);
  map_free (&sampler.weights);
}

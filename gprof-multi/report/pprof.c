/* The format of pprof: the message Profile of its profile.proto, not
   compressed.  A function is one location.  */

#include "gprof-multi/report/formats.h"
#include "gprof-multi/report/protobuf.h"
#include "gprof-multi/support/escape.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The numbers of the fields, message by message.  */
enum
{
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE = 2,
  PROFILE_MAPPING = 3,
  PROFILE_LOCATION = 4,
  PROFILE_FUNCTION = 5,
  PROFILE_STRING = 6,
  PROFILE_PERIOD_TYPE = 11,
  PROFILE_PERIOD = 12,

  TYPE_NAME = 1,
  TYPE_UNIT = 2,

  SAMPLE_LOCATIONS = 1,
  SAMPLE_VALUE = 2,
  SAMPLE_LABEL = 3,

  LABEL_KEY = 1,
  LABEL_TEXT = 2,

  MAPPING_ID = 1,
  MAPPING_LIMIT = 3,
  MAPPING_FILE = 5,
  MAPPING_HAS_FUNCTIONS = 7,

  LOCATION_ID = 1,
  LOCATION_MAPPING = 2,
  LOCATION_ADDRESS = 3,
  LOCATION_LINE = 4,

  LINE_FUNCTION = 1,

  FUNCTION_ID = 1,
  FUNCTION_NAME = 2,
  FUNCTION_SYMBOL = 3,
  FUNCTION_FILE = 4,
  FUNCTION_START_LINE = 5
};

struct writer
{
  FILE *out;
  const struct profile *profile;
  struct protobuf pending; /* Fields of the profile not yet written.  */
  struct map strings;
};

/* The index of TEXT in the table of strings, where it is put if it is new.  */
static uint32_t
string_index (struct writer *writer, const char *text)
{
  uint32_t fresh = writer->strings.count;
  uint32_t index = map_intern (&writer->strings, hash_string (text), 0, fresh);
  if (index == fresh)
    {
      char *printable = escape_text (text, "");
      protobuf_bytes (&writer->pending, PROFILE_STRING, printable,
                      strlen (printable));
      free (printable);
    }
  return index;
}

/* Write PART as a field of the profile, and free it.  */
static void
emit (struct writer *writer, unsigned field, struct protobuf *part)
{
  protobuf_nest (&writer->pending, field, part);
  fwrite (writer->pending.bytes.items, 1, writer->pending.bytes.count,
          writer->out);
  writer->pending.bytes.count = 0;
}

static void
emit_time_type (struct writer *writer, unsigned field)
{
  bool is_wall = writer->profile->quality.clock == GMON_CLOCK_WALL;
  struct protobuf type = { 0 };
  protobuf_number (&type, TYPE_NAME,
                   string_index (writer, is_wall ? "wall" : "cpu"));
  protobuf_number (&type, TYPE_UNIT, string_index (writer, "nanoseconds"));
  emit (writer, field, &type);
}

static void
emit_mappings (struct writer *writer)
{
  const struct profile *profile = writer->profile;
  uint64_t *limits = xcalloc (profile->objects.count, sizeof *limits);
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *function = &profile->functions.items[i];
      if (function->address >= limits[function->object])
        limits[function->object] = function->address + 1;
    }
  /* pprof takes the first mapping for the program.  */
  for (int executables = 1; executables >= 0; executables--)
    for (size_t i = 0; i < profile->objects.count; i++)
      {
        const struct profile_object *object = &profile->objects.items[i];
        struct protobuf mapping = { 0 };
        if (object->is_executable != executables)
          continue;
        protobuf_number (&mapping, MAPPING_ID, i + 1);
        protobuf_number (&mapping, MAPPING_LIMIT, limits[i]);
        protobuf_number (&mapping, MAPPING_FILE,
                         string_index (writer, object->path));
        protobuf_number (&mapping, MAPPING_HAS_FUNCTIONS, true);
        emit (writer, PROFILE_MAPPING, &mapping);
      }
  free (limits);
}

static void
emit_function (struct writer *writer, const struct function *function,
               uint64_t id)
{
  struct protobuf message = { 0 };
  protobuf_number (&message, FUNCTION_ID, id);
  protobuf_number (&message, FUNCTION_NAME,
                   string_index (writer, function->label));
  /* pprof rewrites a name that equals its symbol, and drops what it has in
     angle brackets.  */
  if (strcmp (function->label, function->symbol) != 0)
    protobuf_number (&message, FUNCTION_SYMBOL,
                     string_index (writer, function->symbol));
  struct source_place place = function->declared;
  if (place.file)
    {
      protobuf_number (&message, FUNCTION_FILE,
                       string_index (writer, place.file));
      protobuf_number (&message, FUNCTION_START_LINE, place.line);
    }
  emit (writer, PROFILE_FUNCTION, &message);
}

static void
emit_location (struct writer *writer, const struct function *function,
               uint64_t id)
{
  struct protobuf location = { 0 }, line = { 0 };
  protobuf_number (&location, LOCATION_ID, id);
  protobuf_number (&location, LOCATION_MAPPING, function->object + 1);
  protobuf_number (&location, LOCATION_ADDRESS, function->address);
  protobuf_number (&line, LINE_FUNCTION, id);
  protobuf_nest (&location, LOCATION_LINE, &line);
  emit (writer, PROFILE_LOCATION, &location);
}

static void
add_label (struct writer *writer, struct protobuf *sample, const char *key,
           const char *text)
{
  struct protobuf label = { 0 };
  protobuf_number (&label, LABEL_KEY, string_index (writer, key));
  protobuf_number (&label, LABEL_TEXT, string_index (writer, text));
  protobuf_nest (sample, SAMPLE_LABEL, &label);
}

/* As text, because pprof takes a label's number 0 for no label.  */
static void
add_number_label (struct writer *writer, struct protobuf *sample,
                  const char *key, uint32_t number)
{
  char text[sizeof "4294967295"];
  snprintf (text, sizeof text, "%" PRIu32, number);
  add_label (writer, sample, key, text);
}

static void
add_thread_labels (struct writer *writer, struct protobuf *sample,
                   const struct profile_thread *thread)
{
  const struct profile_process *process
      = &writer->profile->processes.items[thread->process];
  add_label (writer, sample, "thread", thread->name);
  if (thread->tid)
    add_number_label (writer, sample, "tid", thread->tid);
  add_number_label (writer, sample, "pid", process->pid);
  if (process->rank >= 0)
    add_number_label (writer, sample, "rank", process->rank);
}

/* THREAD may be NULL.  STACK is freed.  */
static void
emit_sample (struct writer *writer, struct protobuf *stack, double seconds,
             const struct profile_thread *thread)
{
  struct protobuf sample = { 0 };
  protobuf_nest (&sample, SAMPLE_LOCATIONS, stack);
  protobuf_number (&sample, SAMPLE_VALUE, nanoseconds (seconds));
  if (thread)
    add_thread_labels (writer, &sample, thread);
  emit (writer, PROFILE_SAMPLE, &sample);
}

static void
emit_samples (struct writer *writer)
{
  const struct profile *profile = writer->profile;
  const struct stack_node *nodes = profile->nodes.items;
  struct protobuf stack = { 0 };
  for (size_t i = 0; i < profile->weights.count && !ferror (writer->out); i++)
    {
      const struct thread_weight *weight = &profile->weights.items[i];
      for (uint32_t at = weight->stack.node; at != NO_INDEX;
           at = nodes[at].parent)
        protobuf_varint (&stack, nodes[at].function + 1);
      emit_sample (writer, &stack, weight->seconds,
                   &profile->threads.items[weight->thread]);
    }
  /* A classic file knows the innermost frame alone.  */
  for (size_t i = 0; profile->is_classic && i < profile->functions.count; i++)
    if (profile->functions.items[i].self_seconds > 0)
      {
        protobuf_varint (&stack, i + 1);
        emit_sample (writer, &stack, profile->functions.items[i].self_seconds,
                     NULL);
      }
}

bool
write_pprof (FILE *out, const struct subject *subject,
             const struct report_request *request)
{
  const struct profile *profile = &subject->profile;
  (void)request;
  if (isatty (fileno (out)))
    return fail ("--format=pprof is binary; name a file for it with -o");
  struct writer writer = { .out = out, .profile = profile };
  string_index (&writer, "");
  if (profile->quality.hz_asked)
    protobuf_number (&writer.pending, PROFILE_PERIOD,
                     nanoseconds (1.0 / profile->quality.hz_asked));
  emit_time_type (&writer, PROFILE_PERIOD_TYPE);
  emit_time_type (&writer, PROFILE_SAMPLE_TYPE);
  emit_mappings (&writer);
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      emit_function (&writer, &profile->functions.items[i], i + 1);
      emit_location (&writer, &profile->functions.items[i], i + 1);
    }
  emit_samples (&writer);
  free (writer.pending.bytes.items);
  map_free (&writer.strings);
  return true;
}

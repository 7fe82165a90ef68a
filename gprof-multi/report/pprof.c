/* The format of pprof: the message Profile of its profile.proto.  A location
   is an address, with a line for each function that is inlined there.  */

#include "gprof-multi/report/formats.h"
#include "gprof-multi/report/protobuf.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/gzip.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The numbers of the fields, message by message.  */
enum
{
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE = 2,
  PROFILE_MAPPING = 3,
  PROFILE_LOCATION = 4,
  PROFILE_FUNCTION = 5,
  PROFILE_STRING = 6,
  PROFILE_TIME = 9,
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
  MAPPING_HAS_FILES = 8,
  MAPPING_HAS_LINES = 9,
  MAPPING_HAS_INLINES = 10,

  LOCATION_ID = 1,
  LOCATION_MAPPING = 2,
  LOCATION_ADDRESS = 3,
  LOCATION_LINE = 4,

  LINE_FUNCTION = 1,
  LINE_NUMBER = 2,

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
  struct map functions; /* To their IDs, by index and source file.  */
  bool *is_written;     /* For each location.  */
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
  for (size_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      uint32_t object = profile->functions.items[at->function].object;
      if (at->address >= limits[object])
        limits[object] = at->address + 1;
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
        for (unsigned field = MAPPING_HAS_FUNCTIONS;
             field <= MAPPING_HAS_INLINES; field++)
          protobuf_number (&mapping, field, true);
        emit (writer, PROFILE_MAPPING, &mapping);
      }
  free (limits);
}

/* The ID of the function of AT, which is written if it is new.  pprof keeps
   files with functions, so one with lines in several files has several.  */
static uint32_t
function_id (struct writer *writer, const struct location *at)
{
  const struct function *function
      = &writer->profile->functions.items[at->function];
  struct source_place declared = function->declared;
  const char *file = at->place.file ?: declared.file ?: "";
  uint32_t fresh = (uint32_t)writer->functions.count + 1;
  uint32_t id = map_intern (&writer->functions, hash_string (file),
                            at->function, fresh);
  if (id != fresh)
    return id;

  struct protobuf message = { 0 };
  protobuf_number (&message, FUNCTION_ID, id);
  protobuf_number (&message, FUNCTION_NAME,
                   string_index (writer, function->label));
  /* pprof rewrites a name that equals its symbol, and drops what it has in
     angle brackets.  */
  if (strcmp (function->label, function->symbol) != 0)
    protobuf_number (&message, FUNCTION_SYMBOL,
                     string_index (writer, function->symbol));
  protobuf_number (&message, FUNCTION_FILE, string_index (writer, file));
  if (declared.file && !strcmp (declared.file, file))
    protobuf_number (&message, FUNCTION_START_LINE, declared.line);
  emit (writer, PROFILE_FUNCTION, &message);
  return id;
}

/* Add the location INDEX to STACK, with those that it is inlined into, and
   return how many they are.  It is written if it is new.  */
static size_t
add_location (struct writer *writer, struct protobuf *stack, uint32_t index)
{
  const struct profile *profile = writer->profile;
  const struct location *all = profile->locations.items;
  bool is_new = !writer->is_written[index];
  struct protobuf location = { 0 };
  size_t depth = 0;
  for (uint32_t at = index; at != NO_INDEX; at = all[at].inlined_into, depth++)
    if (is_new)
      {
        struct protobuf line = { 0 };
        protobuf_number (&line, LINE_FUNCTION, function_id (writer, &all[at]));
        protobuf_number (&line, LINE_NUMBER, all[at].place.line);
        protobuf_nest (&location, LOCATION_LINE, &line);
      }
  if (is_new)
    {
      protobuf_number (&location, LOCATION_ID, index + 1);
      protobuf_number (&location, LOCATION_MAPPING,
                       profile->functions.items[all[index].function].object
                           + 1);
      protobuf_number (&location, LOCATION_ADDRESS, all[index].address);
      emit (writer, PROFILE_LOCATION, &location);
    }
  writer->is_written[index] = true;
  protobuf_varint (stack, index + 1);
  return depth;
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
  const struct stack_node *frames = profile->frames.items;
  struct protobuf stack = { 0 };
  for (size_t i = 0; i < profile->weights.count && !ferror (writer->out); i++)
    {
      const struct thread_weight *weight = &profile->weights.items[i];
      size_t covered = 0;
      for (uint32_t at = weight->stack.frame; at != NO_INDEX;
           at = frames[at].parent, covered--)
        if (!covered)
          covered = add_location (writer, &stack, frames[at].location);
      emit_sample (writer, &stack, weight->seconds,
                   &profile->threads.items[weight->thread]);
    }
  /* A classic file knows the innermost frame alone.  */
  for (uint32_t i = 0; profile->is_classic && i < profile->locations.count;
       i++)
    if (profile->locations.items[i].seconds > 0)
      {
        add_location (writer, &stack, i);
        emit_sample (writer, &stack, profile->locations.items[i].seconds,
                     NULL);
      }
}

static void
emit_profile (FILE *out, const struct profile *profile)
{
  struct writer writer
      = { .out = out,
          .profile = profile,
          .is_written = xcalloc (profile->locations.count, sizeof (bool)) };
  string_index (&writer, "");
  protobuf_number (&writer.pending, PROFILE_TIME, profile->start_ns);
  if (profile->quality.hz_asked)
    protobuf_number (&writer.pending, PROFILE_PERIOD,
                     nanoseconds (1.0 / profile->quality.hz_asked));
  emit_time_type (&writer, PROFILE_PERIOD_TYPE);
  emit_time_type (&writer, PROFILE_SAMPLE_TYPE);
  emit_mappings (&writer);
  emit_samples (&writer);
  free (writer.is_written);
  free (writer.pending.bytes.items);
  map_free (&writer.functions);
  map_free (&writer.strings);
}

bool
write_pprof (FILE *out, const struct subject *subject,
             const struct report_request *request)
{
  if (!request->output || fnmatch ("*.gz", request->output, 0) != 0)
    {
      emit_profile (out, &subject->profile);
      return true;
    }
  struct buffer plain;
  emit_profile (buffer_open (&plain), &subject->profile);
  buffer_close (&plain);
  bool ok = gzip_write (out, request->output, plain.bytes, plain.size);
  free (plain.bytes);
  return ok;
}

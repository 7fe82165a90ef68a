#include "gprof-multi/object/answers.h"

#include "gmon/digest.h"
#include "gmon/pack.h"

#include <stdlib.h>
#include <string.h>

enum
{
  CALLS_HOOKS = 1,
  IS_STRIPPED = 2
};

/* The flags that begin an answer.  */
enum
{
  PRESENT = 1, /* Zeros end the list.  */
  COVERED = 2,
  NEW_CODE = 4,
  LOCAL = 8,
  PLT = 16,
  DECLARED = 32
};

enum
{
  MD5_SIZE = 16,
  MAX_FRAMES = 4096
};

/* Something that is given in full once, and by its number afterwards.  True
   if the thing with KEY is new.  */
static bool
put_number_of (struct answer_writer *writer, uint64_t key, bool is_file)
{
  uint32_t fresh = (uint32_t)writer->strings.count;
  uint32_t number = map_intern (&writer->strings, key, is_file, fresh);
  put_uleb (writer->out, number == fresh ? 1 : number + 2ULL);
  return number == fresh;
}

static void
put_string (struct answer_writer *writer, const char *text)
{
  if (!text)
    put_uleb (writer->out, 0);
  else if (put_number_of (writer, hash_string (text), false))
    fwrite (text, 1, strlen (text) + 1, writer->out);
}

static void
put_place (struct answer_writer *writer, struct source_place place)
{
  if (!place.file)
    {
      put_uleb (writer->out, 0);
      return;
    }
  size_t md5_size = place.md5 ? MD5_SIZE : 0;
  uint64_t key = hash_string (place.file);
  if (put_number_of (writer,
                     place.md5 ? gmon_digest (key, place.md5, MD5_SIZE) : key,
                     true))
    {
      fwrite (place.file, 1, strlen (place.file) + 1, writer->out);
      put_uleb (writer->out, md5_size);
      fwrite (place.md5 ? place.md5 : (const void *)"", 1, md5_size,
              writer->out);
    }
  put_uleb (writer->out, place.line);
}

static void
put_frame (struct answer_writer *writer, const struct inlined_frame *frame)
{
  put_string (writer, frame->name);
  put_place (writer, frame->declared);
  put_place (writer, frame->call);
  put_string (writer, frame->instance);
}

struct answer_writer
answer_writer_start (FILE *out, const struct answered_facts *facts)
{
  struct answer_writer writer = { .out = out };
  put_uleb (out, (facts->calls_hooks ? CALLS_HOOKS : 0)
                     | (facts->is_stripped ? IS_STRIPPED : 0));
  put_uleb (out, facts->modified_ns);
  put_string (&writer, facts->soname);
  return writer;
}

/* An object's strings stay where they are, so equal ones mostly have one
   address.  To miss an equality only costs bytes.  */
static bool
same_frame (const struct inlined_frame *a, const struct inlined_frame *b)
{
  return a->name == b->name && a->declared.file == b->declared.file
         && a->declared.line == b->declared.line
         && a->call.file == b->call.file && a->call.line == b->call.line;
}

/* Neighbours mostly share their outer frames.  */
static void
put_frames (struct answer_writer *writer, const struct inlined_frame *frames,
            size_t count)
{
  size_t shared = 0;
  count = count < MAX_FRAMES ? count : MAX_FRAMES;
  while (shared < count && shared < writer->frames.count
         && same_frame (&frames[shared], &writer->frames.items[shared]))
    shared++;
  put_uleb (writer->out, writer->frames.count - shared);
  put_uleb (writer->out, count - shared);
  for (writer->frames.count = shared; shared < count; shared++)
    {
      put_frame (writer, &frames[shared]);
      *VECTOR_ADD (&writer->frames) = frames[shared];
    }
}

void
answer_write (struct answer_writer *writer, const struct answer *answer,
              const struct inlined_frame *frames, size_t count)
{
  const struct code_function *code = &answer->code;
  const struct answer *last = &writer->last;
  bool is_new = answer->is_covered
                && !(last->is_covered && last->code.start == code->start
                     && last->code.name == code->name);
  bool is_declared = answer->declared.file || answer->origin.name;
  put_uleb (writer->out,
            PRESENT | (answer->is_covered ? COVERED : 0)
                | (is_new ? NEW_CODE : 0) | (code->is_local ? LOCAL : 0)
                | (code->is_plt ? PLT : 0) | (is_declared ? DECLARED : 0));
  put_uleb (writer->out, answer->address - last->address);
  if (is_new)
    {
      put_uleb (writer->out, answer->address - code->start);
      put_uleb (writer->out, code->size);
      put_string (writer, code->name);
      put_string (writer, code->merged_with);
    }
  put_place (writer, answer->line);
  if (is_declared)
    {
      put_place (writer, answer->declared);
      put_frame (writer, &answer->origin);
    }
  put_frames (writer, frames, count);
  writer->last = *answer;
}

void
answer_writer_finish (struct answer_writer *writer)
{
  put_uleb (writer->out, 0);
  map_free (&writer->strings);
  free (writer->frames.items);
}

struct reader
{
  struct cursor in;
  VECTOR (struct source_place) known; /* Strings and files, by number.  */
  size_t depth;                       /* Of the last answer's frames.  */
};

/* A string comes back as the FILE of a place.  */
static struct source_place
read_numbered (struct reader *reader, bool is_file)
{
  struct source_place thing = { 0 };
  uint64_t number = cursor_uleb (&reader->in);
  if (number > 1 && number - 2 < reader->known.count)
    return reader->known.items[number - 2];
  if (number > 1)
    cursor_fail (&reader->in);
  if (number != 1)
    return thing;
  thing.file = cursor_string (&reader->in);
  if (is_file && cursor_uleb (&reader->in))
    thing.md5 = cursor_bytes (&reader->in, MD5_SIZE);
  return *VECTOR_ADD (&reader->known) = thing;
}

static const char *
read_string (struct reader *reader)
{
  return read_numbered (reader, false).file;
}

static struct source_place
read_place (struct reader *reader)
{
  struct source_place place = read_numbered (reader, true);
  if (place.file)
    place.line = (uint32_t)cursor_uleb (&reader->in);
  return place;
}

static struct inlined_frame
read_frame (struct reader *reader)
{
  struct inlined_frame frame = { .name = read_string (reader) };
  frame.declared = read_place (reader);
  frame.call = read_place (reader);
  frame.instance = read_string (reader);
  return frame;
}

/* Turn the frames that end with INNERMOST into the next answer's.  */
static uint32_t
read_frames (struct reader *reader, struct answers *answers,
             uint32_t innermost)
{
  uint64_t dropped = cursor_uleb (&reader->in),
           added = cursor_uleb (&reader->in);
  if (dropped > reader->depth
      || added > MAX_FRAMES - (reader->depth - dropped))
    cursor_fail (&reader->in);
  for (; dropped && !reader->in.failed; dropped--, reader->depth--)
    innermost = answers->calls.items[innermost].caller;
  for (; added && !reader->in.failed; added--, reader->depth++)
    {
      struct inlined_call call = { read_frame (reader), innermost };
      if (!call.frame.name)
        cursor_fail (&reader->in);
      innermost = (uint32_t)answers->calls.count;
      *VECTOR_ADD (&answers->calls) = call;
    }
  return innermost;
}

/* Turn ANSWER into the next one, which begins with FLAGS.  */
static void
read_answer (struct reader *reader, struct answers *answers, uint64_t flags,
             struct answer *answer)
{
  answer->address += cursor_uleb (&reader->in);
  answer->is_covered = flags & COVERED;
  if (flags & NEW_CODE)
    {
      answer->code.start = answer->address - cursor_uleb (&reader->in);
      answer->code.size = cursor_uleb (&reader->in);
      answer->code.name = read_string (reader);
      answer->code.merged_with = read_string (reader);
      answer->code.is_local = flags & LOCAL;
      answer->code.is_plt = (flags & PLT) && answer->code.name;
    }
  answer->line = read_place (reader);
  answer->declared
      = flags & DECLARED ? read_place (reader) : (struct source_place){ 0 };
  answer->origin
      = flags & DECLARED ? read_frame (reader) : (struct inlined_frame){ 0 };
  answer->innermost = read_frames (reader, answers, answer->innermost);
}

bool
answers_read (struct answers *answers, const void *bytes, size_t size)
{
  char *copy = *VECTOR_ADD (&answers->copies)
      = memcpy (xcalloc (size, 1), bytes, size);
  struct reader reader = { .in = cursor_over (copy, size) };
  uint64_t flags = cursor_uleb (&reader.in);
  answers->facts.calls_hooks = flags & CALLS_HOOKS;
  answers->facts.is_stripped = flags & IS_STRIPPED;
  answers->facts.modified_ns = cursor_uleb (&reader.in);
  answers->facts.soname = read_string (&reader);
  for (struct answer answer = { .innermost = NO_INDEX };
       (flags = cursor_uleb (&reader.in));)
    {
      read_answer (&reader, answers, flags, &answer);
      uint32_t fresh = (uint32_t)answers->all.count;
      if (reader.in.failed
          || map_intern (&answers->by_address, answer.address, 0, fresh)
                 != fresh)
        continue;
      *VECTOR_ADD (&answers->all) = answer;
      if (answer.is_covered && answer.code.start == answer.address)
        *VECTOR_ADD (&answers->functions) = answer.code;
    }
  free (reader.known.items);
  return !reader.in.failed;
}

void
answers_free (struct answers *answers)
{
  if (!answers)
    return;
  free (answers->all.items);
  free (answers->calls.items);
  free (answers->functions.items);
  free (answers->frames.items);
  map_free (&answers->by_address);
  string_list_free (&answers->copies);
  free (answers);
}

const struct answer *
answers_at (const struct answers *answers, uint64_t address)
{
  static const struct answer nothing = { .innermost = NO_INDEX };
  uint32_t index = map_find (&answers->by_address, address, 0);
  return index == NO_INDEX ? &nothing : &answers->all.items[index];
}

size_t
answers_frames (struct answers *answers, uint64_t address,
                const struct inlined_frame **frames)
{
  const struct inlined_call *calls = answers->calls.items;
  uint32_t innermost = answers_at (answers, address)->innermost;
  answers->frames.count = 0;
  for (uint32_t at = innermost; at != NO_INDEX; at = calls[at].caller)
    VECTOR_ADD (&answers->frames)->name = NULL;
  size_t left = answers->frames.count;
  for (uint32_t at = innermost; at != NO_INDEX; at = calls[at].caller)
    answers->frames.items[--left] = calls[at].frame;
  *frames = answers->frames.items;
  return answers->frames.count;
}

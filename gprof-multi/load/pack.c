#include "gprof-multi/load/pack.h"

#include "gmon/pack.h"
#include "gprof-multi/object/answers.h"

#include <errno.h>
#include <stdlib.h>

enum
{
  /* A list of answers ends soon after this, far below a record's limit.  */
  LIST_SIZE = 1 << 20
};

struct question
{
  uint32_t object;
  uint64_t address;
};

struct pack
{
  struct gmon_writer writer;
  struct buffer profile;
  struct map asked;
  VECTOR (struct question) questions;
};

struct pack *
pack_new (void)
{
  struct pack *pack = xcalloc (1, sizeof *pack);
  pack->writer = gmon_writer_start (buffer_open (&pack->profile));
  return pack;
}

void
pack_free (struct pack *pack)
{
  if (!pack)
    return;
  fclose (pack->writer.out);
  free (pack->profile.bytes);
  free (pack->questions.items);
  map_free (&pack->asked);
  free (pack);
}

void
pack_note_address (struct pack *pack, uint32_t object, uint64_t address)
{
  uint32_t fresh = (uint32_t)pack->questions.count;
  if (map_intern (&pack->asked, object, address, fresh) == fresh)
    *VECTOR_ADD (&pack->questions) = (struct question){ object, address };
}

/* Calls have neither times nor threads.  */
static bool
lacks_calls (const struct profile *profile)
{
  return profile->window.is_set || profile->by_thread;
}

/* Without its calls, an object must not pass for one that nothing called.  */
static void
forget_counting (struct section *section)
{
  item_list_free (&section->items[GMON_COVERAGE]);
  for (size_t i = 0; i < section->items[GMON_OBJECT].count; i++)
    section->items[GMON_OBJECT].items[i].object.flags &= ~GMON_OBJECT_LIBCALLS;
}

/* Write ITEM, which has SIZE bytes of its own and then TAIL.  */
static void
finish_item (struct pack *pack, struct gmon_item *item, size_t size,
             struct buffer *tail)
{
  for (long left = -ftell (tail->stream) & (GMON_UNIT - 1); left; left--)
    putc (0, tail->stream);
  buffer_close (tail);
  item->tail = tail->bytes;
  item->tail_size = tail->size;
  item->record.size = (uint32_t)(size + item->tail_size);
  gmon_write_item (&pack->writer, item);
  free (item->tail);
}

/* Whoever reads the pack cannot know how it was narrowed.  */
static void
note_narrowing (struct pack *pack, const struct profile *profile)
{
  struct gmon_item item = { .note = { .record.type = GMON_NOTE } };
  struct buffer tail;
  FILE *out = buffer_open (&tail);
  fprintf (out, "this pack has only %s",
           profile->by_thread ? "some threads' time" : "the time");
  if (profile->window.is_set)
    fprintf (out, " from %.3f to %.3f s into the run", profile->window.from,
             profile->window.to);
  if (profile->has_base)
    fputs (" after an earlier state", out);
  fputs (lacks_calls (profile) ? ", and no calls" : ", and its calls", out);
  putc (0, out);
  finish_item (pack, &item, sizeof item.note, &tail);
}

void
pack_add_section (struct pack *pack, const struct profile *profile,
                  struct section *section)
{
  /* The new answers take the place of both.  */
  item_list_free (&section->items[GMON_IMAGE]);
  item_list_free (&section->items[GMON_ANSWERS]);
  if (lacks_calls (profile))
    forget_counting (section);
  section_write (section, &pack->writer);
  if (lacks_calls (profile) || profile->has_base)
    note_narrowing (pack, profile);
}

static void
write_answer (struct answer_writer *writer, struct object *names,
              uint64_t address)
{
  struct answer answer = { .address = address };
  answer.is_covered = object_function_at (names, address, &answer.code);
  if (!object_line_at (names, address, &answer.line))
    answer.line.file = NULL;
  bool may_be_start = !answer.is_covered || answer.code.start == address;
  if (may_be_start && !object_declaration (names, address, &answer.declared))
    answer.declared.file = NULL;
  if (may_be_start && !object_origin (names, address, &answer.origin))
    answer.origin = (struct inlined_frame){ 0 };
  const struct inlined_frame *frames;
  size_t count = object_inlined_frames (names, address, &frames);
  answer_write (writer, &answer, frames, count);
}

/* Write one record with the answers to the first few of the COUNT QUESTIONS,
   and return how many those are.  */
static size_t
write_list (struct pack *pack, const struct profile *profile,
            const struct question *questions, size_t count)
{
  const struct profile_object *object
      = &profile->objects.items[questions->object];
  struct gmon_item item
      = { .answers = { .record.type = GMON_ANSWERS, .build = object->build } };
  struct buffer tail;
  FILE *out = buffer_open (&tail);
  const struct object_facts *facts = object_facts (object->file);
  struct answer_writer writer = answer_writer_start (
      out,
      &(struct answered_facts){ facts->soname, facts->modified_ns,
                                facts->calls_hooks && !lacks_calls (profile),
                                object_is_stripped (object->file) });
  size_t done = 0;
  for (; done < count && questions[done].object == questions->object
         && (!done || ftell (out) < LIST_SIZE);
       done++)
    write_answer (&writer, object->file, questions[done].address);
  answer_writer_finish (&writer);
  finish_item (pack, &item, sizeof item.answers, &tail);
  return done;
}

static int
compare_questions (const void *left, const void *right)
{
  const struct question *a = left, *b = right;
  return a->object != b->object ? COMPARE (a->object, b->object)
                                : COMPARE (a->address, b->address);
}

static void
write_answers (struct pack *pack, const struct profile *profile)
{
  for (size_t i = 0; i < profile->functions.count; i++)
    if (profile->functions.items[i].has_code)
      pack_note_address (pack, profile->functions.items[i].object,
                         profile->functions.items[i].address);
  struct question *questions = pack->questions.items;
  size_t count = pack->questions.count;
  if (count)
    qsort (questions, count, sizeof *questions, compare_questions);
  for (size_t i = 0; i < count;)
    {
      const struct profile_object *object
          = &profile->objects.items[questions[i].object];
      i += object->file && !object->is_named
               ? write_list (pack, profile, questions + i, count - i)
               : 1;
    }
}

bool
pack_write (struct pack *pack, const struct profile *profile, FILE *out)
{
  write_answers (pack, profile);
  FILE *stream = pack->writer.out;
  off_t size = (off_t)pack->writer.offset;
  /* Finishing goes back to the header, and the stream ends where it stands. */
  if (!gmon_writer_finish (&pack->writer) || fseeko (stream, size, SEEK_SET)
      || fflush (stream) || ferror (stream))
    return fail ("cannot make the pack: %s", strerror (errno));
  pack_encode (out, (const uint8_t *)pack->profile.bytes, pack->profile.size);
  return true;
}

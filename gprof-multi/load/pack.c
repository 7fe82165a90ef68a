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
  char *bytes;
  size_t size;
  struct map asked;
  VECTOR (struct question) questions;
};

static FILE *
stream_into (char **bytes, size_t *size)
{
  FILE *stream = open_memstream (bytes, size);
  if (!stream)
    {
      fail ("out of memory");
      exit (EXIT_BAD_INPUT);
    }
  return stream;
}

struct pack *
pack_new (void)
{
  struct pack *pack = xcalloc (1, sizeof *pack);
  pack->writer = gmon_writer_start (stream_into (&pack->bytes, &pack->size));
  return pack;
}

void
pack_free (struct pack *pack)
{
  if (!pack)
    return;
  fclose (pack->writer.out);
  free (pack->bytes);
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

void
pack_add_section (struct pack *pack, struct section *section)
{
  /* The new answers take the place of both.  */
  item_list_free (&section->items[GMON_IMAGE]);
  item_list_free (&section->items[GMON_ANSWERS]);
  section_write (section, &pack->writer);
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
write_list (struct pack *pack, const struct profile_object *object,
            const struct question *questions, size_t count)
{
  struct gmon_item item
      = { .answers = { .record.type = GMON_ANSWERS, .build = object->build } };
  FILE *out = stream_into (&item.tail, &item.tail_size);
  const struct object_facts *facts = object_facts (object->file);
  struct answer_writer writer = answer_writer_start (
      out, &(struct answered_facts){ facts->soname, facts->modified_ns,
                                     facts->calls_hooks,
                                     object_is_stripped (object->file) });
  size_t done = 0;
  for (; done < count && questions[done].object == questions->object
         && (!done || ftell (out) < LIST_SIZE);
       done++)
    write_answer (&writer, object->file, questions[done].address);
  answer_writer_finish (&writer);
  for (long left = -ftell (out) & (GMON_UNIT - 1); left; left--)
    putc (0, out);
  fclose (out);
  item.record.size = (uint32_t)(sizeof item.answers + item.tail_size);
  gmon_write_item (&pack->writer, &item);
  free (item.tail);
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
               ? write_list (pack, object, questions + i, count - i)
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
  pack_encode (out, (const uint8_t *)pack->bytes, pack->size);
  return true;
}

/* All that a report asks about some addresses of an object, written down so
   that it can be asked again without the object's files.  A pack holds these
   answers; docs/format.md has their layout.  */

#ifndef GPROF_MULTI_OBJECT_ANSWERS_H
#define GPROF_MULTI_OBJECT_ANSWERS_H

#include "gprof-multi/object/code.h"
#include "gprof-multi/support/map.h"
#include "gprof-multi/support/memory.h"

#include <stdio.h>

/* What is known of the object as a whole.  */
struct answered_facts
{
  const char *soname;
  uint64_t modified_ns;
  bool calls_hooks;
  bool is_stripped;
};

/* What the queries of object.h say of one address.  */
struct answer
{
  uint64_t address;
  bool is_covered; /* By CODE.  */
  struct code_function code;
  struct source_place line;
  /* These two are only for the start of a function.  */
  struct source_place declared;
  struct inlined_frame origin; /* It has no name if it is not known.  */
  uint32_t innermost;          /* For answers_frames.  */
};

/* Writes one list of answers, which needs no other to be read.  */
struct answer_writer
{
  FILE *out;
  struct map strings;
  struct answer last;
  VECTOR (struct inlined_frame) frames; /* Those of LAST.  */
};

struct answer_writer answer_writer_start (FILE *out,
                                          const struct answered_facts *facts);

/* Addresses come in rising order.  FRAMES are as from object_inlined_frames.
 */
void answer_write (struct answer_writer *writer, const struct answer *answer,
                   const struct inlined_frame *frames, size_t count);
void answer_writer_finish (struct answer_writer *writer);

struct inlined_call
{
  struct inlined_frame frame;
  uint32_t caller;
};

/* Any number of lists, read.  It starts out zeroed.  */
struct answers
{
  struct answered_facts facts;
  VECTOR (struct answer) all;
  struct map by_address;
  VECTOR (struct inlined_call) calls;
  VECTOR (struct code_function) functions;
  VECTOR (struct inlined_frame) frames; /* For answers_frames.  */
  string_list copies; /* The lists, in which all strings lie.  */
};

/* Add the list in the SIZE BYTES.  False if it is damaged.  */
bool answers_read (struct answers *answers, const void *bytes, size_t size);

/* Free ANSWERS itself too.  It may be NULL.  */
void answers_free (struct answers *answers);

/* An address that was never asked about gets an answer that knows nothing.  */
const struct answer *answers_at (const struct answers *answers,
                                 uint64_t address);
size_t answers_frames (struct answers *answers, uint64_t address,
                       const struct inlined_frame **frames);

#endif

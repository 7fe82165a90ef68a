/* -A: what goes in the margin of each source file.  */

#ifndef GPROF_MULTI_GPROF_ANNOTATION_H
#define GPROF_MULTI_GPROF_ANNOTATION_H

#include "gprof-multi/gprof/graph.h"

/* A source line that has code.  */
struct line_note
{
  uint32_t line;
  bool is_counted;          /* A counted function starts here.  */
  uint64_t calls;           /* Of those functions.  */
  VECTOR (uint64_t) counts; /* For the margin: CALLS, and those of blocks.  */
  double seconds;           /* Measured on this line, under -l.  */
};

struct annotated_file
{
  struct source_place place; /* Of its first note.  */
  uint32_t object;
  VECTOR (struct line_note) notes; /* By line.  */
  index_list
      busiest; /* Notes with calls, or else with time; the most first.  */
  uint64_t lines_run;
  uint64_t calls;
};

/* The files in which something ran, by path.  */
typedef VECTOR (struct annotated_file) annotation;

annotation annotate (const struct graph *graph);
void annotation_free (annotation *files);

#endif

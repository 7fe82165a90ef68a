/* Time and calls by source line and by instruction.  The profile has lines.  A
   total takes in all that is called or inlined there, and each stack once.
   The caller frees the items of each result.  */

#ifndef GPROF_MULTI_ANALYSIS_LINES_H
#define GPROF_MULTI_ANALYSIS_LINES_H

#include "gprof-multi/model/profile.h"

struct line_row
{
  uint32_t function; /* The first of those that have code here.  */
  uint32_t object;
  uint64_t address; /* The lowest that has time or calls; inside a call, and
 not at its start.  */
  struct source_place place; /* It has no file if the line is not known.  */
  double total_seconds;
  double self_seconds;
  bool counted;   /* Counted calls are made from here...  */
  uint64_t calls; /* ...so many.  */
};

typedef VECTOR (struct line_row) line_rows;

/* The lines with time or calls in the functions that CHOSEN marks, by file and
   number.  Functions that share a line share its row.  */
line_rows function_lines (const struct profile *profile, const bool *chosen);

/* The same for their addresses, by object and address.  Code that was inlined
   into them is theirs, and has its own place.  */
line_rows function_instructions (const struct profile *profile,
                                 const bool *chosen);

/* The part of an arc that comes from one line of its caller.  */
struct arc_line
{
  uint32_t arc;
  uint64_t address; /* The lowest of its calls.  */
  struct source_place place;
  double seconds; /* This and the next are as in struct arc.  */
  double self_seconds;
  double
      entry_seconds; /* Of calls made while the callee was not yet running.  */
  bool counted;
  uint64_t calls;
};

typedef VECTOR (struct arc_line) arc_line_list;

/* All of them, whether counted or sampled, by arc, file and line.  */
arc_line_list arc_lines (const struct profile *profile);

#endif

/* An earlier state of a run, to be taken off a later one.  */

#ifndef GPROF_MULTI_LOAD_BASE_H
#define GPROF_MULTI_LOAD_BASE_H

#include "gprof-multi/load/census.h"

struct amount
{
  uint64_t count; /* Of calls or of samples.  */
  uint64_t ns;
};

/* It starts out zeroed.  */
struct base
{
  const char *file; /* What messages call it.  */
  struct map index; /* To AMOUNTS, by process and by what was counted.  */
  VECTOR (struct amount) amounts;
  bool was_met;  /* Some section was of one of its processes.  */
  bool is_later; /* It had more than such a section.  */
};

/* False after a message; free BASE either way.  */
bool base_load (struct base *base, const struct inputs *inputs);
void base_free (struct base *base);

/* Take off SECTION what BASE has of its process.  That uses it up.  */
void base_take_off (struct base *base, struct section *section);

/* False after a message if, for all the sections of FILE and its like that
   went through base_take_off, BASE was no earlier state.  */
bool base_check (const struct base *base, const char *file);

/* For a file that is read again and again: leave SECTION what is new since the
   last call, and remember its state in BASE, which serves for nothing else. */
void base_advance (struct base *base, struct section *section);

#endif

/* How the time and the calls of an MPI job are spread over its ranks.  */

#ifndef GPROF_MULTI_RANKS_H
#define GPROF_MULTI_RANKS_H

#include "gprof-multi/model/profile.h"

/* One figure over all ranks.  A rank that never ran the function counts
   as 0.  */
struct spread
{
  double min;
  double mean;
  double max;
  int32_t max_rank; /* The lowest rank that has MAX.  */
};

struct function_spread
{
  struct spread self_seconds;
  struct spread total_seconds;
  struct spread calls; /* Meaningless if the function's are not counted.  */
};

/* A rank, with the processes that it forked or exec'd.  */
struct rank
{
  int32_t number;
  char *host;
  double seconds;
  double mpi_seconds; /* The part of SECONDS spent under a call to MPI.  */
};

struct ranks
{
  VECTOR (struct rank) list; /* By number; at least two.  */
  /* In LIST: the one that the others wait for; NO_INDEX if there is no time
     to tell it by.  */
  size_t slowest;
  struct rank mean;                          /* It has times only.  */
  VECTOR (struct function_spread) functions; /* As the profile's.  */
};

static inline double
seconds_outside_mpi (const struct rank *rank)
{
  return rank->seconds - rank->mpi_seconds;
}

/* A new array of the functions of PROFILE, by their largest self time in one
   of its RANKS.  */
uint32_t *functions_by_spread (const struct profile *profile,
                               const struct ranks *ranks);

/* Function I has become FUNCTIONS[I].  They keep their order, but for those
   that have become OUTSIDE, which is the last and gets no figures.  */
void ranks_narrow (struct ranks *ranks, const uint32_t *functions,
                   uint32_t outside);

void ranks_free (struct ranks *ranks);

#endif

/* Gathering the figures of ranks while their profiles are loaded.  A rank's
   own figures are kept only until its last process is in, so memory does not
   grow with the number of ranks.  */

#ifndef GPROF_MULTI_ANALYSIS_RANK_TOTALS_H
#define GPROF_MULTI_ANALYSIS_RANK_TOTALS_H

#include "gprof-multi/analysis/ranks.h"

/* Who a process is.  */
struct process_identity
{
  const char *host;
  uint32_t pid;
  uint32_t parent;
  int32_t rank;
};

struct tally *tally_new (const struct profile *profile);

/* Announce every process before the first is loaded.  */
void tally_expect (struct tally *tally, struct process_identity process);

/* Between these two, hand over all that PROCESS adds to the profile.  The
   first returns its rank: its own, else its nearest ancestor's, else -1.  */
int32_t tally_begin (struct tally *tally, struct process_identity process);
void tally_end (struct tally *tally);

void tally_time (struct tally *tally, uint32_t node, double seconds);
void tally_calls (struct tally *tally, uint32_t function, uint64_t calls);

/* Free TALLY and return the result, or NULL for fewer than two ranks.  */
struct ranks *tally_finish (struct tally *tally);

#endif

/* A perf event costs more than a very short thread or child does.  So a new
   one gets an event at once only while the lives of earlier ones have paid for
   it, and otherwise starts with the timer.  That is coarser, but has no bias.
 */

#ifndef LIBMCOUNT_SAMPLE_CREDIT_H
#define LIBMCOUNT_SAMPLE_CREDIT_H

#include <stdbool.h>
#include <stdint.h>

enum life
{
  LIFE_OF_THREAD,
  LIFE_OF_CHILD
};

/* Whether a new life may have an event, which is then paid for.  */
bool credit_spend (enum life life);

/* A life has ended, or run another program, after NS of CPU time.  */
void credit_earn (enum life life, int64_t ns);

/* A child has ended, so more may follow.  Until this is called, children cost
   no shared memory and each gets an event.  */
void credit_share_with_children (void);

#endif

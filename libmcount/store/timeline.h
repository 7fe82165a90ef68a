/* When each sample was taken.  The events form a ring that all threads share,
   whose tables are added to the file as they are needed.  */

#ifndef LIBMCOUNT_STORE_TIMELINE_H
#define LIBMCOUNT_STORE_TIMELINE_H

#include "libmcount/store/store.h"

/* Give STORE a ring of SIZE bytes, on top of its maximum size.  A SIZE of 0
   gives it none.  */
void timeline_start (struct store *store, uint64_t size);

/* Say that the entry SAMPLE got the NS that ended AT, a time on CLOCK_BOOTTIME
   or 0 for now.  STORE has a ring.  */
void timeline_add (struct store *store, gmon_ref sample, int64_t ns,
                   int64_t at);

/* Give back the memory of the ring, if there is one.  */
void timeline_end (struct store *store);

#endif

/* Making the profile of a process.  */

#ifndef LIBMCOUNT_STORE_CREATION_H
#define LIBMCOUNT_STORE_CREATION_H

#include "libmcount/store/naming.h"
#include "libmcount/store/store.h"

/* What the first record says beyond what the run knows.  */
struct creation
{
  uint32_t pid;
  uint32_t parent;
  uint32_t sources;
  int64_t age; /* Nanoseconds since the profile's time began.  */
  store_complaint *complain;
};

/* Give the zeroed STORE a file with its first record, under the name that
   THE_RUN asks for, which goes into the empty PATH.  DRAFT is only room to
   work in.  Return 0 or a negated error number.  This opens descriptors.  */
long create_profile (struct store *store, const struct run *the_run,
                     struct creation creation, struct draft *draft,
                     struct text *path);

#endif

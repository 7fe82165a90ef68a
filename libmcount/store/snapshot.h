/* Copying the profile as it stands.  */

#ifndef LIBMCOUNT_SNAPSHOT_H
#define LIBMCOUNT_SNAPSHOT_H

#include "libmcount/store/store.h"

/* Return 0 or a negated error number.  This opens descriptors.  */
long write_snapshot (const struct store *store, const char *path);

/* Bring up to date the file of the store at POINTER, which is in memory.  The
   same holds.  */
long write_out (void *pointer);

#endif

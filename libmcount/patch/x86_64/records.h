/* Writing to the profile what an object's counters stand for.  */

#ifndef LIBMCOUNT_PATCH_X86_64_RECORDS_H
#define LIBMCOUNT_PATCH_X86_64_RECORDS_H

#include "libmcount/patch/x86_64/patches.h"

/* Do nothing if the profile has PATCH's records.  Signals are blocked.  */
void record_patch (struct patch *patch);

#endif

/* What the user could do to see more, given what the profile shows that they
   have done already.  */

#ifndef GPROF_MULTI_REPORT_ADVICE_H
#define GPROF_MULTI_REPORT_ADVICE_H

#include "gprof-multi/model/profile.h"

/* Printable sentences on building and recording, the weightiest first.  */
string_list advise (const struct profile *profile);

/* Why a profile has no counts, and how to get some; a constant string.  */
const char *advice_on_calls (const struct profile *profile);

/* Whether that is to record with --count, which the user has not tried.  */
bool advice_is_to_count (const struct profile *profile);

#endif

/* --diff: loading the old profile, and judging the growth since.  */

#ifndef GPROF_MULTI_CLI_COMPARE_H
#define GPROF_MULTI_CLI_COMPARE_H

#include "gprof-multi/analysis/diff.h"
#include "gprof-multi/cli/options.h"
#include "gprof-multi/load/operands.h"

/* If OPTIONS name an old profile, load it into OLD, which is zeroed.  NEW has
   the files of the other one.  False after a message; free OLD either way.  */
bool load_old (struct subject *old, const struct inputs *new,
               struct options *options);

/* In that case, set the DIFF of NEW.  False after a message.  */
bool compare_with_old (struct subject *new, const struct profile *old,
                       const struct options *options);

/* False after a message on what grew by more than OPTIONS allow.  DIFF may be
   NULL if they set no limit.  */
bool within_limits (const struct diff *diff, const struct options *options);

#endif

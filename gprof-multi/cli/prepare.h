/* From files to a profile that is ready for a report.  */

#ifndef GPROF_MULTI_CLI_PREPARE_H
#define GPROF_MULTI_CLI_PREPARE_H

#include "gprof-multi/cli/options.h"
#include "gprof-multi/load/inputs.h"
#include "gprof-multi/model/profile.h"

/* Merge INPUTS into PROFILE, which is zeroed, then name, measure and narrow
   it as OPTIONS ask.  False after a message; free PROFILE either way.  */
bool profile_load (struct profile *profile, const struct inputs *inputs,
                   const struct options *options);

/* The folders of --object-path.  They must outlive the objects.  */
static inline struct search_path
options_search_path (const struct options *options)
{
  return (struct search_path){ (const char *const *)options->object_path.items,
                               options->object_path.count };
}

#endif

/* From files to the subject of a report.  */

#ifndef GPROF_MULTI_CLI_PREPARE_H
#define GPROF_MULTI_CLI_PREPARE_H

#include "gprof-multi/cli/options.h"
#include "gprof-multi/load/operands.h"

/* Merge INPUTS into SUBJECT, which is zeroed, then name, measure and narrow
   it as OPTIONS ask.  False after a message; free SUBJECT either way, and
   before OPTIONS.  */
bool subject_load (struct subject *subject, const struct inputs *inputs,
                   struct options *options);

/* The same for --diff's old profile, to which --base does not apply.  */
bool subject_load_old (struct subject *subject, const struct inputs *inputs,
                       struct options *options);
void subject_free (struct subject *subject);

#endif

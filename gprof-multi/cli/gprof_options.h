/* The rows of the options that come from gprof.  */

#ifndef GPROF_MULTI_CLI_GPROF_OPTIONS_H
#define GPROF_MULTI_CLI_GPROF_OPTIONS_H

#include "gprof-multi/cli/options.h"

extern const struct option_row gprof_section_rows[];
extern const struct option_row gprof_filter_rows[];
extern const struct option_row gprof_layout_rows[];

/* Settle what depends on several options.  False after a message.  */
bool gprof_options_finish (struct options *options);

/* Whether ROW, one of these, has no bearing on the layout of a report.  */
bool gprof_option_is_neutral (const struct option_row *row);

#endif

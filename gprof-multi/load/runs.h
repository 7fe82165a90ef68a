/* A run has a file for each of its processes.  This finds them in their
 * folder.  */

#ifndef GPROF_MULTI_LOAD_RUNS_H
#define GPROF_MULTI_LOAD_RUNS_H

#include "gprof-multi/load/inputs.h"

/* Add to PATHS those of the profiles of the latest run in FOLDER.  If it has
   only sums, packs or classic files, add the newest of those.  False after a
   message.  */
bool list_latest_run (const char *folder, string_list *paths);

/* Add to INPUTS the other profiles of their runs that lie beside them.  */
void inputs_complete_runs (struct inputs *inputs);

/* If there are such profiles, say so, and how to read them all.  */
void warn_of_partial_run (const struct inputs *inputs);

/* Say that INPUTS are of so many RUNS, and how to read one.  */
void warn_of_mixed_runs (const struct inputs *inputs, size_t runs);

#endif

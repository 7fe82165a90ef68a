/* A chain of calls on a few lines, however long it is.  */

#ifndef GPROF_MULTI_REPORT_PATH_ROWS_H
#define GPROF_MULTI_REPORT_PATH_ROWS_H

#include "gprof-multi/analysis/hot_path.h"
#include "gprof-multi/report/rows.h"

/* Whether FUNCTION is one of those with which libc starts a program or a
 * thread.  */
bool is_start_up (const struct function *function);

/* Drop the frames of PATH that only start a program or a thread.  */
void path_trim (const struct profile *profile, hot_spots *path);

/* Print the steps of PATH that tell the most, on at most ROWS lines.  */
void print_path (struct sheet *sheet, const hot_spots *path, size_t rows);

#endif

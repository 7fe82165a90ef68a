/* The default report on a terminal: the summary, and then what the piped
   report has, in rows that fit the width.  */

#ifndef GPROF_MULTI_REPORT_TERMINAL_H
#define GPROF_MULTI_REPORT_TERMINAL_H

#include "gprof-multi/report/rows.h"

/* The flat profile and the call graph, of the functions that matter.  */
void print_short_sections (struct sheet *sheet);

/* Print the callers of FUNCTION on at most ROWS lines, and return how many.
   PERIOD is as for print_functions.  */
size_t print_callers (struct sheet *sheet, uint32_t function, size_t rows,
                      double period);

#endif

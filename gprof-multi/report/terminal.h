/* The default report on a terminal: the summary, and then what the piped
   report has, in rows that fit the width.  */

#ifndef GPROF_MULTI_REPORT_TERMINAL_H
#define GPROF_MULTI_REPORT_TERMINAL_H

#include "gprof-multi/report/rows.h"

/* The flat profile and the call graph, of the functions that matter.  */
void print_short_sections (struct sheet *sheet);

/* Print a heading and the callers of FUNCTION on at most ROWS lines, and
   return how many.  Calls are shown for each second of PERIOD.  */
size_t print_callers (struct sheet *sheet, uint32_t function, size_t rows,
                      double period);

#endif

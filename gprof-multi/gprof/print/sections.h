/* The sections of the text report that come from gprof.  Each returns false
   after a message if it cannot be printed.  */

#ifndef GPROF_MULTI_GPROF_PRINT_SECTIONS_H
#define GPROF_MULTI_GPROF_PRINT_SECTIONS_H

#include "gprof-multi/gprof/print/columns.h"

typedef bool section_printer (const struct printer *to);

section_printer print_file_info;
section_printer print_flat;
section_printer print_graph;
section_printer print_index;
section_printer print_counts;
section_printer print_source;
section_printer print_function_order;
section_printer print_file_order;

/* The line that says what a sample is worth, for a report of TOTAL time.  */
void print_granularity (const struct printer *to, double total,
                        const char *unit);

/* What the columns mean.  */
void explain_flat (const struct printer *to);
void explain_graph (const struct printer *to);

/* The short notes that -b keeps, since figures would mislead without them. */
void note_estimates (const struct printer *to);
void note_marks (const struct printer *to);

#endif

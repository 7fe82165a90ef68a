/* --list and --disassemble: a function's source or instructions, with the
   total and self time and the calls of each line.  */

#ifndef GPROF_MULTI_REPORT_LISTING_H
#define GPROF_MULTI_REPORT_LISTING_H

#include "gprof-multi/report/request.h"
#include "gprof-multi/report/rows.h"

/* False after a message if a SPEC has nothing to show.  */
bool print_listings (struct sheet *sheet,
                     const struct report_request *request);

#endif

/* The summary: one screen that answers where the time went.  */

#ifndef GPROF_MULTI_REPORT_SUMMARY_H
#define GPROF_MULTI_REPORT_SUMMARY_H

#include "gprof-multi/report/request.h"
#include "gprof-multi/report/rows.h"

void print_summary_screen (struct sheet *sheet,
                           const struct report_request *request);

#endif

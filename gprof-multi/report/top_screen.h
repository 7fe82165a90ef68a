/* One screen of "gprof-multi top".  */

#ifndef GPROF_MULTI_REPORT_TOP_SCREEN_H
#define GPROF_MULTI_REPORT_TOP_SCREEN_H

#include "gprof-multi/report/rows.h"

/* What the user has chosen with the keys.  */
struct top_view
{
  enum function_order order;
  char *selected; /* The label of a function, or NULL for the first.  */
  int move;       /* Rows by which to move the selection when it is drawn.  */
  bool shows_callers;
  bool is_paused;
  bool has_calls; /* A column that was once there stays.  */
  bool has_kernel;
};

/* SHEET's profile has what PROCESSES of TARGET did in the last PERIOD seconds.
   Print it as VIEW asks, and bring VIEW's selection up to date.  */
void print_top (struct sheet *sheet, struct top_view *view, const char *target,
                size_t processes, double period);

#endif

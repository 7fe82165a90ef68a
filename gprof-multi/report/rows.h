/* Rows of functions for a person to read, which the summary, the report on a
   terminal and "top" share.  */

#ifndef GPROF_MULTI_REPORT_ROWS_H
#define GPROF_MULTI_REPORT_ROWS_H

#include "gprof-multi/model/profile.h"
#include "gprof-multi/support/screen.h"
#include "gprof-multi/support/sort.h"

/* Set the first three members and zero the rest.  */
struct sheet
{
  FILE *out;
  const struct screen *screen;
  const struct profile *profile;
  struct map labels; /* Those that were shown, to their functions.  */
  uint32_t selected; /* 1 more than a function whose rows stand out, or 0.  */
};

void sheet_free (struct sheet *sheet);

/* A new string with FUNCTION's short label in at most COLUMNS.  If the cut
   makes it like another's on SHEET, a number tells them apart.  */
char *sheet_label (struct sheet *sheet, uint32_t function, size_t columns);

/* Print FIGURES and then the label of FUNCTION, and after it any REMARK.  */
void sheet_row (struct sheet *sheet, enum style style, const char *figures,
                uint32_t function, const char *remark);

/* SECONDS as a percentage of the run.  */
double sheet_share (const struct sheet *sheet, double seconds);

enum function_order
{
  BY_SELF,
  BY_TOTAL,
  BY_CALLS
};

/* The functions that have time or calls, the greatest first.  Free the
   items.  */
index_list functions_in_order (const struct profile *profile,
                               enum function_order order);

/* Print a heading and the first COUNT of FUNCTIONS, with their self and total
   shares, and with the kernel's part and calls if the profile has those.
   Calls are shown for each second of PERIOD, unless that is 0.  */
void print_functions (struct sheet *sheet, const index_list *functions,
                      size_t count, double period);

/* Print the shares of objects on at most ROWS lines, and return how many.  */
size_t print_object_shares (struct sheet *sheet, size_t rows);

#endif

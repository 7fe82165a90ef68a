/* Rows of functions for a person to read, which the summary, the report on a
   terminal and "top" share.  */

#ifndef GPROF_MULTI_REPORT_ROWS_H
#define GPROF_MULTI_REPORT_ROWS_H

#include "gprof-multi/model/profile.h"
#include "gprof-multi/support/screen.h"
#include "gprof-multi/support/sort.h"

struct sheet
{
  FILE *out;
  const struct screen *screen;
  const struct profile *profile;
  bool has_calls;  /* Rows have a column for calls...  */
  bool has_kernel; /* ...and one for the kernel's part.  */
  bool has_full_names;
  struct map labels; /* Those that were shown, to their functions.  */
  uint32_t selected; /* 1 more than a function whose rows stand out, or 0.  */
};

struct sheet sheet_new (FILE *out, const struct screen *screen,
                        const struct profile *profile);
void sheet_free (struct sheet *sheet);

/* Print FIGURES and then the label of FUNCTION, and after it any REMARK.  If
   the label must be cut and then looks like another's on SHEET, a number tells
   them apart.  */
void sheet_row (struct sheet *sheet, enum style style, const char *figures,
                uint32_t function, const char *remark);

struct row
{
  char *figures;
  uint32_t function;
  char *remark;
};

typedef VECTOR (struct row) row_list;

/* Print ROWS, which this frees, with their remarks in one column.  */
void sheet_rows (struct sheet *sheet, row_list *rows);

/* A new string, "FILE:LINE" without folders, or empty.  The middle of a long
   name is left out.  */
char *place_text (const struct sheet *sheet, struct source_place place);

/* SECONDS as a percentage of the run.  */
double sheet_share (const struct sheet *sheet, double seconds);

enum function_order
{
  BY_SELF,
  BY_TOTAL,
  BY_CALLS
};

/* The functions that have calls, or any time in them or below them, the
   greatest first.  Free the items.  */
index_list functions_in_order (const struct profile *profile,
                               enum function_order order);

/* Print a heading and the first COUNT of FUNCTIONS, with their self and total
   shares, and with the kernel's part and calls if the profile has those.
   Calls are shown for each second of PERIOD, unless that is 0.  OWN is NULL or
   from own_locations; with it a row names the user's line that accounts for
   most of its self time.  */
void print_functions (struct sheet *sheet, const index_list *functions,
                      size_t count, double period, const uint32_t *own);

/* Print the shares of objects on at most ROWS lines, and return how many.  */
size_t print_object_shares (struct sheet *sheet, size_t rows);

#endif

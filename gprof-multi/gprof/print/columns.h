/* Numbers and names in the columns of gprof's reports.  The results are
   printf's, at a fraction of its cost.  */

#ifndef GPROF_MULTI_GPROF_PRINT_COLUMNS_H
#define GPROF_MULTI_GPROF_PRINT_COLUMNS_H

#include "gprof-multi/gprof/graph.h"

/* Where -T departs from the usual layout.  */
struct layout
{
  const char *graph_heading;
  const char *rule; /* After each entry.  */
  int children_width;
  int percent_width; /* This and what follows are of the flat profile.  */
  int percent_decimals;
  char fixed_prefix; /* Of the unit for each call, or 0 to suit the figures. */
  bool has_titles;
  bool has_fixed_cells; /* In the index.  */
};

struct printer
{
  FILE *out;
  const struct graph *graph;
  const struct gprof_options *options;
  const struct layout *layout;
  int decimals; /* Of seconds.  */
};

/* Each of these returns the number of bytes written.  */
size_t put_text (const struct printer *to, const char *text);
size_t put_blanks (const struct printer *to, int64_t count);

/* As "%*lu"; a negative WIDTH aligns to the left.  */
size_t put_count (const struct printer *to, uint64_t count, int width);

/* As "%*.*f", for at most 3 decimals.  */
size_t put_fixed (const struct printer *to, double value, int width,
                  int decimals);

/* A blank, then TIME in seconds.  */
size_t put_time (const struct printer *to, double time, int width);

/* A source file's path or base name, as the options ask.  */
size_t put_file (const struct printer *to, const char *path);

/* ROW's label, and its source line if the options ask for it.  */
size_t put_name (const struct printer *to, const struct row *row);

/* "[N]", or "(N)" for a row that has no entry; and its length.  */
size_t put_tag (const struct printer *to, const struct row *row);
int tag_length (const struct row *row);

/* The name, the cycle and the tag.  IS_OWN_LINE asks for the mark of calls
   that were counted only at the dynamic symbol.  */
void put_label (const struct printer *to, const struct row *row,
                bool is_own_line);
void put_mark (const struct printer *to, const struct row *row);

/* Rows are printed in another order than they lie in, so in a large graph
   each is a cache miss unless it is asked for early.  */
#define LOOK_AHEAD ((size_t)4)
void prefetch_row (const struct row *row);
/* Ask for those of ROWS that come soon after the one at AT.  */
void prefetch_rows (const struct graph *graph, const index_list *rows,
                    size_t at);

#endif

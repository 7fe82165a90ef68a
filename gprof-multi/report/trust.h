/* What was run and how far to trust its figures, in the words that the text
   report and the HTML page share.  */

#ifndef GPROF_MULTI_TRUST_H
#define GPROF_MULTI_TRUST_H

#include "gprof-multi/analysis/summary.h"

enum trust_kind
{
  TRUST_FIGURE, /* Nothing is amiss.  */
  TRUST_REMARK, /* What the profile does not hold.  */
  TRUST_WARNING /* What makes its figures incomplete or coarse.  */
};

struct trust_line
{
  enum trust_kind kind;
  const char *topic; /* Empty if it continues the line before.  */
  char *text;        /* Printable, with a newline where it is too wide.  */
  bool is_essential; /* Even the summary has it, as it has all warnings.  */
};

typedef VECTOR (struct trust_line) trust_lines;

/* PROFILE is an extended one.  */
trust_lines trust_describe (const struct profile *profile,
                            const struct summary *summary);
void trust_free (trust_lines *lines);

/* A new string with the command, cut to fit COLUMNS, the seconds and the time
   of day.  */
char *trust_title (const struct profile *profile, size_t columns);

/* Add the essential lines to FACTS, unless that is NULL, and the warnings to
   WARNINGS, all broken to fit COLUMNS.  */
void trust_briefly (const struct profile *profile, size_t columns,
                    string_list *facts, string_list *warnings);

/* A new string with the local date and time, SECONDS into the run.  */
char *trust_time_of_day (const struct profile *profile, double seconds);

/* A new string that lists the ways in which samples were taken.  */
char *trust_sources (const struct quality *quality);

#endif

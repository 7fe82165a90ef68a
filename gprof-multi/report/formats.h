/* The formats of reports.  A new one is a file and a row in formats.c.  */

#ifndef GPROF_MULTI_FORMATS_H
#define GPROF_MULTI_FORMATS_H

#include "gprof-multi/cli/options.h"
#include "gprof-multi/model/profile.h"

/* Write PROFILE, which is loaded, named and narrowed, to OUT.  Return false
   after a message if it cannot be shown in this way.  The caller looks for
   write errors.  */
typedef bool report_writer (FILE *out, const struct profile *profile,
                            const struct options *options);

struct format
{
  const char *name;
  const char *help;
  report_writer *write;
  bool wants_weights; /* It needs the profile's WEIGHTS.  */
  bool shows_diff;
};

/* Ends with a row that has no name.  */
extern const struct format formats[];

/* NULL after a message if there is no such format.  */
const struct format *format_named (const char *name);

report_writer write_text;
report_writer write_json;
report_writer write_folded;
report_writer write_gmon;
report_writer write_callgrind;
report_writer write_pprof;
report_writer write_dot;
report_writer write_html;

#endif

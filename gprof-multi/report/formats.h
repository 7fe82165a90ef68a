/* The formats of reports.  A new one is a file and a row in formats.c.  */

#ifndef GPROF_MULTI_FORMATS_H
#define GPROF_MULTI_FORMATS_H

#include "gprof-multi/analysis/diff.h"
#include "gprof-multi/analysis/ranks.h"
#include "gprof-multi/model/naming.h"
#include "gprof-multi/report/request.h"

#include <stdio.h>

/* What a report is about.  */
struct subject
{
  struct profile profile;       /* Loaded, named, measured and narrowed.  */
  struct classic_data *classic; /* The records of classic files, or NULL.  */
  struct ranks *ranks;          /* NULL unless there are several MPI ranks.  */
  struct pack *pack;            /* For --format=pack, or NULL.  */
  struct diff *diff;            /* Since --diff's profile, or NULL.  */
};

/* Write SUBJECT to OUT.  Return false after a message if it cannot be shown in
   this way.  The caller looks for write errors.  */
typedef bool report_writer (FILE *out, const struct subject *subject,
                            const struct report_request *request);

struct format
{
  const char *name;
  const char *help;
  report_writer *write;
  bool wants_weights; /* It needs the profile's WEIGHTS.  */
  bool wants_lines;   /* It needs a profile that HAS_LINES.  */
  bool wants_events;  /* It needs the events of a timeline.  */
  bool shows_inlines; /* Unless --hide-inlines is given.  */
  enum sources sources;
  bool shows_diff;
  bool is_binary;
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
report_writer write_pack;

#endif

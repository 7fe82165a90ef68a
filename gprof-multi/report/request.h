/* What a report is asked to show.  */

#ifndef GPROF_MULTI_REPORT_REQUEST_H
#define GPROF_MULTI_REPORT_REQUEST_H

#include "gprof-multi/gprof/options.h"
#include "gprof-multi/support/screen.h"

struct report_request
{
  const struct gprof_options *gprof;
  bool has_sections; /* The text has gprof's sections.  */
  bool wants_detail; /* Lines, sources and, unless hidden, inlined frames.  */
  bool wants_code;   /* ELF files, even where a pack has the names.  */
  bool has_full_names; /* Even where names are short by default.  */
  bool show_summary;
  bool is_for_terminal; /* The default report, in its form for a terminal.  */
  struct screen screen; /* What the report is written to.  */
  string_list listed;   /* SPECs whose source is wanted...  */
  string_list disassembled; /* ...and those whose instructions are.  */
  bool omits_source;        /* A page is to hold no source.  */
  const char *output; /* The name of the file that is written, or NULL.  */
  bool show_threads;
  bool show_processes;
  bool object_graph;
  bool names_objects;   /* --object was given.  */
  double dot_threshold; /* In percent.  */
};

#endif

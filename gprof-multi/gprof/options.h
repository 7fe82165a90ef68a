/* The options that come from gprof.  */

#ifndef GPROF_MULTI_GPROF_OPTIONS_H
#define GPROF_MULTI_GPROF_OPTIONS_H

#include "gprof-multi/gprof/symspec.h"

/* The sections of the text report, and the filters on functions: the first
   four sections have one each, and so has the time that the graph counts.  */
enum
{
  PART_FLAT = 1,
  PART_GRAPH = 2,
  PART_COUNTS = 4,
  PART_SOURCE = 8,
  PART_TIME = 16,
  PART_FILE_INFO = 32,
  PART_FUNCTION_ORDER = 64,
  PART_FILE_ORDER = 128
};

/* A symspec that some filters include or exclude.  */
struct choice
{
  unsigned filters; /* 0 for the arcs from SPEC to CALLEE.  */
  bool excludes;
  struct symspec spec;
  struct symspec callee;
};

struct gprof_options
{
  unsigned asked; /* Sections.  */
  unsigned refused;
  VECTOR (struct choice) choices;
  string_list source_path;
  const char *symbol_table;
  const char *file_map;
  const char *file_format; /* NULL for any.  */
  const char *demangling;  /* A style, or NULL for every language.  */
  uint64_t width;
  uint64_t min_count;
  uint64_t table_length;
  bool compat;
  bool no_demangle;
  bool brief;
  bool unused;
  bool traditional;
  bool no_static;
  bool only_functions;
  bool static_calls;
  bool by_line;
  bool full_paths;
  bool inline_files;
  bool all_lines;
  bool separate_files;
  bool debug;
};

#define GPROF_DEFAULTS                                                        \
  {                                                                           \
    .width = 80, .min_count = 1, .table_length = 10                           \
  }

/* Whether the sections need the source place of every function.  */
bool gprof_needs_places (const struct gprof_options *options);

/* The style for demangler_in_style.  Left to itself, gprof knows no D.  */
const char *gprof_demangling_style (const struct gprof_options *options);

void gprof_options_free (struct gprof_options *options);

#endif

/* What the command line asks for, and the rows of the tables of options that
   feed both the parser and --help.  */

#ifndef GPROF_MULTI_CLI_OPTIONS_H
#define GPROF_MULTI_CLI_OPTIONS_H

#include "gprof-multi/load/request.h"
#include "gprof-multi/object/nm_table.h"
#include "gprof-multi/report/formats.h"

enum inlines
{
  INLINES_DEFAULT, /* As the format has it.  */
  INLINES_SHOWN,
  INLINES_HIDDEN
};

/* Strings point into WORDS.  */
struct options
{
  string_list words; /* The command line, with each @FILE expanded.  */
  string_list operands;
  const struct format *format;
  const char *output;
  string_list object_path; /* The folders, one by one; owned.  */
  string_list objects;     /* Globs that narrow the report...  */
  string_list threads;
  string_list processes;
  struct gprof_options gprof;
  struct report_request report;
  double max_calls_growth; /* In percent; negative for no limit.  */
  double max_time_growth;
  string_list old_files; /* From --diff.  */
  string_list base_files;
  struct stretch stretch;
  enum inlines inlines;
  struct watch *watch; /* If set, each load has only what is new.  */
  bool whole_run;
  bool short_names;
  bool is_paged;
  bool has_gprof_options; /* Some option asks for gprof's layout.  */
  bool sum;
  bool help;
  bool version;
  struct nm_table symbols;   /* From -S, once a profile is loaded.  */
  struct progress *progress; /* Set by main; may be NULL.  */
};

struct option_row
{
  char letter;      /* Or 0.  */
  const char *name; /* Or NULL.  */
  /* What --help calls the argument, or NULL if there is none.  In brackets,
     it is optional and must be joined to the option.  */
  const char *argument;
  const char *help;
  /* Print why and return false if ARGUMENT will not do.  */
  bool (*apply) (struct options *options, const struct option_row *row,
                 char *argument);
  size_t data; /* For APPLY.  */
};

/* ROWS ends with one that has no APPLY.  */
struct option_table
{
  const char *title;
  const struct option_row *rows;
};

/* Common values of APPLY, for a DATA of OPTION_FIELD (member).  */
#define OPTION_FIELD(member) offsetof (struct options, member)
bool option_set_flag (struct options *options, const struct option_row *row,
                      char *argument);
bool option_set_string (struct options *options, const struct option_row *row,
                        char *argument);
bool option_add_string (struct options *options, const struct option_row *row,
                        char *argument);
bool option_add_folders (struct options *options, const struct option_row *row,
                         char *argument);

void options_free (struct options *options);

#endif

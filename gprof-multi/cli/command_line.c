#include "gprof-multi/cli/command_line.h"

#include "gprof-multi/cli/arguments.h"
#include "gprof-multi/cli/gprof_options.h"
#include "gprof-multi/support/duration.h"
#include "gprof-multi/support/lines.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool
add_object (struct options *options, const struct option_row *row,
            char *argument)
{
  options->report.names_objects = true;
  return option_add_string (options, row, trim (argument));
}

static bool
set_format (struct options *options, const struct option_row *row,
            char *argument)
{
  (void)row;
  options->format = format_named (trim (argument));
  return options->format != NULL;
}

static bool
set_percent (struct options *options, const struct option_row *row,
             char *argument)
{
  char *end;
  double value = strtod (argument, &end);
  if (end == argument || end[strspn (end, "% \t\r")] || !isfinite (value)
      || value < 0)
    return fail ("--%s: '%s' is no percentage; give one such as 2.5",
                 row->name, argument);
  memcpy ((char *)options + row->data, &value, sizeof value);
  return true;
}

static bool
set_inlines (struct options *options, const struct option_row *row,
             char *argument)
{
  (void)argument;
  options->inlines = (enum inlines)row->data;
  return true;
}

static bool
set_moment (struct options *options, const struct option_row *row,
            char *argument)
{
  struct moment *moment = (struct moment *)((char *)options + row->data);
  bool may_be_clock = moment != &options->stretch.last;
  return parse_moment (trim (argument), may_be_clock, moment)
         || fail ("--%s: '%s' is not " DURATION_EXAMPLES "%s", row->name,
                  argument,
                  may_be_clock ? ", nor a time of day such as 14:30:05" : "");
}

static const struct option_row general_rows[] = {
  { 0, "summary", NULL, "one screen: hottest lines, functions and path",
    option_set_flag, OPTION_FIELD (report.show_summary) },
  { 0, "list", "SPEC", "a function's source, with the time of each line",
    option_add_string, OPTION_FIELD (report.listed) },
  { 0, "disassemble", "SPEC", "the same for its instructions",
    option_add_string, OPTION_FIELD (report.disassembled) },
  { 0, "format", "NAME", "write this format (see below)", set_format, 0 },
  { 'o', "output", "FILE", "write to FILE, not to standard output",
    option_set_string, OPTION_FIELD (output) },
  { 0, "object", "GLOB", "only objects of this name or path", add_object,
    OPTION_FIELD (objects) },
  { 0, "thread", "GLOB", "only the time of threads of this name or ID",
    option_add_string, OPTION_FIELD (threads) },
  { 0, "process", "GLOB", "only processes of this program name or ID",
    option_add_string, OPTION_FIELD (processes) },
  { 0, "threads", NULL, "show the time of each thread", option_set_flag,
    OPTION_FIELD (report.show_threads) },
  { 0, "processes", NULL, "show the time of each command or title",
    option_set_flag, OPTION_FIELD (report.show_processes) },
  { 0, "whole-run", NULL, "add the other profiles of PROFILE's run",
    option_set_flag, OPTION_FIELD (whole_run) },
  { 0, "since", "TIME", "only from TIME into the run, or of the day",
    set_moment, OPTION_FIELD (stretch.since) },
  { 0, "until", "TIME", "only up to that time", set_moment,
    OPTION_FIELD (stretch.until) },
  { 0, "last", "TIME", "only so much time before the run's end", set_moment,
    OPTION_FIELD (stretch.last) },
  { 0, "base", "OLD", "take off OLD, an earlier state of the run",
    option_add_string, OPTION_FIELD (base_files) },
  { 0, "show-inlines", NULL, "show inlined functions as frames and rows",
    set_inlines, INLINES_SHOWN },
  { 0, "hide-inlines", NULL, "leave their time to their callers", set_inlines,
    INLINES_HIDDEN },
  { 0, "object-graph", NULL, "show which object calls which (text, dot)",
    option_set_flag, OPTION_FIELD (report.object_graph) },
  { 0, "dot-threshold", "PERCENT", "draw no function with less time (0.5)",
    set_percent, OPTION_FIELD (report.dot_threshold) },
  { 0, "diff", "OLD", "show what changed since the profile OLD",
    option_add_string, OPTION_FIELD (old_files) },
  { 0, "fail-on-calls", "PERCENT", "with --diff, fail if calls grew by more",
    set_percent, OPTION_FIELD (max_calls_growth) },
  { 0, "fail-on-time", "PERCENT", "with --diff, fail if time grew by more",
    set_percent, OPTION_FIELD (max_time_growth) },
  { 0, "object-path", "DIR[:DIR]", "look here too for objects and debug files",
    option_add_folders, OPTION_FIELD (object_path) },
  { 0, "short-names", NULL, "leave out parameters and template arguments",
    option_set_flag, OPTION_FIELD (short_names) },
  { 0, "full-names", NULL, "keep them on a terminal and in dot too",
    option_set_flag, OPTION_FIELD (report.has_full_names) },
  { 0, "no-source", NULL, "put no source or instructions in the page",
    option_set_flag, OPTION_FIELD (report.omits_source) },
  { 0, "no-demangle", NULL, "leave names mangled", option_set_flag,
    OPTION_FIELD (gprof.no_demangle) },
  { 's', "sum", NULL, "merge the profiles into gmon.sum", option_set_flag,
    OPTION_FIELD (sum) },
  { 'h', "help", NULL, "print this help", option_set_flag,
    OPTION_FIELD (help) },
  { 'v', "version", NULL, "print the version", option_set_flag,
    OPTION_FIELD (version) },
  { 0 }
};

static const struct option_table tables[] = {
  { "Options", general_rows },
  { "Sections of the text report (SPEC is [FILE:][NAME|LINE][@OBJECT])",
    gprof_section_rows },
  { "What the text report covers", gprof_filter_rows },
  { "How the text report looks", gprof_layout_rows },
};

/* The tables, in the forms that getopt_long wants.  */
struct grammar
{
  VECTOR (struct option_row) rows;
  VECTOR (struct option) names;
  VECTOR (char) letters;
};

enum
{
  OPERAND = 1,
  FIRST_NAME = 256, /* getopt_long's value for the name in the first row.  */
  HELP_COLUMN = 32
};

static int
argument_kind (const struct option_row *row)
{
  if (!row->argument)
    return no_argument;
  return row->argument[0] == '[' ? optional_argument : required_argument;
}

static void
grammar_add (struct grammar *grammar, const struct option_row *row)
{
  int kind = argument_kind (row);
  int value = FIRST_NAME + (int)grammar->rows.count;
  *VECTOR_ADD (&grammar->rows) = *row;
  if (row->name)
    *VECTOR_ADD (&grammar->names)
        = (struct option){ row->name, kind, NULL, value };
  if (!row->letter)
    return;
  *VECTOR_ADD (&grammar->letters) = row->letter;
  if (kind != no_argument)
    *VECTOR_ADD (&grammar->letters) = ':';
  if (kind == optional_argument)
    *VECTOR_ADD (&grammar->letters) = ':';
}

static struct grammar
grammar_new (void)
{
  struct grammar grammar = { 0 };
  *VECTOR_ADD (&grammar.letters) = '-'; /* Operands come in their order.  */
  for (size_t i = 0; i < COUNT_OF (tables); i++)
    for (const struct option_row *row = tables[i].rows; row->apply; row++)
      grammar_add (&grammar, row);
  *VECTOR_ADD (&grammar.letters) = '\0';
  *VECTOR_ADD (&grammar.names) = (struct option){ 0 };
  return grammar;
}

static bool
apply (struct options *options, const struct grammar *grammar, int value)
{
  if (value == OPERAND)
    {
      *VECTOR_ADD (&options->operands) = optarg;
      return true;
    }
  for (size_t i = 0; i < grammar->rows.count; i++)
    {
      const struct option_row *row = &grammar->rows.items[i];
      if (value != row->letter && value != FIRST_NAME + (int)i)
        continue;
      /* The general rows come first, and end with an empty one.  */
      options->has_gprof_options |= i + 1 >= COUNT_OF (general_rows)
                                    && !gprof_option_is_neutral (row);
      return row->apply (options, row, optarg);
    }
  return false; /* getopt_long has said why.  */
}

/* Decide which parts a text report has, by the options and by its reader.  */
static void
choose_parts (struct options *options)
{
  struct report_request *report = &options->report;
  bool is_text = options->format->write == write_text;
  bool is_standard = !options->output || !strcmp (options->output, "-");
  bool has_listings = report->listed.count || report->disassembled.count;
  bool has_view = report->show_summary || has_listings || report->object_graph
                  || options->old_files.count;
  report->output = options->output;
  report->screen = screen_of (is_standard ? STDOUT_FILENO : -1);
  options->is_paged
      = is_text && report->screen.is_terminal && !options->has_gprof_options;
  report->is_for_terminal = options->is_paged && !has_view && !options->sum
                            && !report->show_threads
                            && !report->show_processes;
  report->show_summary |= report->is_for_terminal;
  report->has_sections = is_text && !has_view && !report->is_for_terminal;
  report->wants_detail = report->show_summary || has_listings;
  report->wants_code = report->disassembled.count;
  /* The summary and listings take short labels from among the full ones.  */
  options->short_names
      |= !report->has_full_names && !report->wants_detail
         && (options->is_paged || options->format->write == write_dot);
}

static bool
check_combination (const struct options *options)
{
  const struct format *format = options->format;
  if (!options->old_files.count && options->max_calls_growth >= 0)
    return fail ("--fail-on-calls needs --diff=OLD");
  if (!options->old_files.count && options->max_time_growth >= 0)
    return fail ("--fail-on-time needs --diff=OLD");
  if (options->report.wants_detail
      && (format->write != write_text || options->old_files.count))
    return fail ("--summary, --list and --disassemble are text about one "
                 "profile; give them without --format and --diff");
  if (options->report.wants_detail && options->gprof.asked)
    return fail ("--summary, --list and --disassemble do not go with gprof's "
                 "sections; ask for those in a report of their own");
  const struct stretch *stretch = &options->stretch;
  if (stretch->since.kind && stretch->last.kind)
    return fail ("give either --since or --last");
  if (options->base_files.count
      && (stretch->since.kind || stretch->until.kind || stretch->last.kind))
    return fail ("give either --base or a stretch of time");
  if (options->old_files.count && !format->shows_diff)
    return fail ("--format=%s cannot show --diff; use text, json or html",
                 format->name);
  return true;
}

bool
options_parse (struct options *options, int argc, char **argv)
{
  *options = (struct options){ .format = format_named ("text"),
                               .gprof = GPROF_DEFAULTS,
                               .report.dot_threshold = 0.5,
                               .max_calls_growth = -1,
                               .max_time_growth = -1 };
  *VECTOR_ADD (&options->words) = xstrdup ("gprof-multi");
  for (int i = 1; i < argc; i++)
    if (!arguments_add (&options->words, argv[i]))
      return false;

  struct grammar grammar = grammar_new ();
  int count = (int)options->words.count, value;
  bool ok = true;
  optind = 0;
  while (ok
         && (value
             = getopt_long (count, options->words.items, grammar.letters.items,
                            grammar.names.items, NULL))
                != -1)
    ok = apply (options, &grammar, value);
  for (int i = optind; i < count; i++)
    *VECTOR_ADD (&options->operands) = options->words.items[i];
  free (grammar.rows.items);
  free (grammar.names.items);
  free (grammar.letters.items);
  if (ok)
    choose_parts (options);
  return ok && gprof_options_finish (options) && check_combination (options);
}

static void
print_row (FILE *out, const struct option_row *row)
{
  int width = row->letter ? fprintf (out, "  -%c%s", row->letter,
                                     row->name ? ", " : "")
                          : fprintf (out, "      ");
  if (row->name)
    width += fprintf (out, "--%s", row->name);
  if (argument_kind (row) == required_argument)
    width += fprintf (out, "%c%s", row->name ? '=' : ' ', row->argument);
  else if (row->argument)
    width += fprintf (out, "[%s%s", row->name ? "=" : "", row->argument + 1);
  if (width > HELP_COLUMN - 2)
    {
      fputc ('\n', out);
      width = 0;
    }
  fprintf (out, "%*s%s\n", HELP_COLUMN - width, "", row->help);
}

void
options_print_help (FILE *out, const struct command *commands)
{
  fputs ("Usage: gprof-multi [OPTION]... [EXECUTABLE] [PROFILE|FOLDER]...\n",
         out);
  for (const struct command *it = commands; it->word; it++)
    fprintf (out, "  or:  gprof-multi %s %s\n", it->word, it->arguments);
  fputs ("Report where a program and its shared libraries spent their time.\n"
         "\n"
         "EXECUTABLE is a.out and PROFILE is gmon.out unless given.  Only\n"
         "classic profiles need EXECUTABLE.  Several profiles are merged.\n"
         "A folder stands for all profiles of the latest run in it.\n"
         "@FILE stands for the arguments in FILE.\n"
         "\n"
         "Commands, each with a --help of its own:\n",
         out);
  for (const struct command *it = commands; it->word; it++)
    fprintf (out, "  %-12s%s\n", it->word, it->help);
  for (size_t i = 0; i < COUNT_OF (tables); i++)
    {
      fprintf (out, "\n%s:\n", tables[i].title);
      for (const struct option_row *row = tables[i].rows; row->apply; row++)
        print_row (out, row);
    }
  fputs ("\nFormats:\n", out);
  for (const struct format *format = formats; format->name; format++)
    fprintf (out, "  %-12s%s\n", format->name, format->help);
  fputs ("\nExit status: 0 with a report, 1 for unusable input, 2 for wrong "
         "usage,\n3 if calls or time grew past a limit.\n",
         out);
}

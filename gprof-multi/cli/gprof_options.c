#include "gprof-multi/cli/gprof_options.h"

#include "gprof-multi/support/lines.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(member) OPTION_FIELD (gprof.member)

/* In the DATA of a row, beside its parts.  */
enum
{
  EXCLUDES = 1 << 16
};

/* Where the path ends if TEXT, which follows an '@', begins with that of a
   library, as in "a/libz.so.1"; else TEXT.  */
static const char *
skip_library (const char *text)
{
  for (const char *at = text; *at && *at != '@'; at++)
    if (!strncmp (at, ".so", 3) && (!at[3] || strchr ("./#", at[3])))
      return at;
  return text;
}

/* The slash in FROM/TO.  That of a C++ operator or of a path is none.  */
static const char *
find_slash (const char *argument)
{
  const char *slash = strchr (argument, '/');
  size_t length = strlen ("operator");
  if (slash && (size_t)(slash - argument) >= length
      && !strncmp (slash - length, "operator", length)
      && (slash[1] == '(' || slash[1] == '='))
    slash = strchr (slash + 1, '/');
  const char *at_sign = strchr (argument, '@');
  return slash && at_sign && at_sign < slash
             ? strchr (skip_library (at_sign + 1), '/')
             : slash;
}

static bool
add_choice (struct options *options, const struct option_row *row,
            char *argument)
{
  struct choice *choice = VECTOR_ADD (&options->gprof.choices);
  choice->filters = row->data & ~(size_t)EXCLUDES;
  choice->excludes = row->data & EXCLUDES;
  const char *slash = find_slash (argument);
  if (!choice->filters || (slash && choice->filters == PART_GRAPH))
    {
      choice->filters = 0;
      const char *callee = slash ? slash + 1 : "";
      choice->callee = symspec_parse (callee, strlen (callee));
    }
  else
    slash = NULL;
  choice->spec = symspec_parse (argument, slash ? (size_t)(slash - argument)
                                                : strlen (argument));
  return true;
}

static bool
drop_arcs (struct options *options, const struct option_row *row,
           char *argument)
{
  if (find_slash (argument))
    return add_choice (options, row, argument);
  warning ("-k %s: names no arc, and is ignored; write CALLER/CALLEE",
           argument);
  return true;
}

static bool
choose_section (struct options *options, const struct option_row *row,
                char *argument)
{
  struct gprof_options *gprof = &options->gprof;
  unsigned section = row->data & ~(size_t)EXCLUDES;
  if (argument || !(row->data & EXCLUDES))
    gprof->asked |= section;
  else
    {
      gprof->asked &= ~section;
      gprof->refused |= section;
    }
  return !argument || add_choice (options, row, argument);
}

static bool
order_files (struct options *options, const struct option_row *row,
             char *argument)
{
  options->gprof.file_map = argument;
  return choose_section (options, row, NULL);
}

static bool
set_number (struct options *options, const struct option_row *row,
            char *argument)
{
  char *digits = trim (argument), *end;
  errno = 0;
  uint64_t value = strtoull (digits, &end, 10);
  if (!isdigit ((unsigned char)digits[*digits == '+']) || *end || errno)
    return fail ("--%s: '%s' is not a whole number", row->name, digits);
  memcpy ((char *)options + row->data, &value, sizeof value);
  return true;
}

/* The one of WORDS that ARGUMENT is, or NULL after a message.  */
static const char *
find_keyword (const struct option_row *row, char *argument,
              const char *const *words, const char *advice)
{
  argument = trim (argument);
  for (; *words; words++)
    if (!strcasecmp (argument, *words))
      return *words;
  fail ("--%s: '%s' is not supported; use %s", row->name, argument, advice);
  return NULL;
}

static bool
set_file_format (struct options *options, const struct option_row *row,
                 char *argument)
{
  static const char *const words[]
      = { "auto", "magic", "bsd", "4.4bsd", NULL };
  const char *word
      = find_keyword (row, argument, words, "auto, magic, bsd or 4.4bsd");
  options->gprof.file_format = word == words[0] ? NULL : word;
  return word != NULL;
}

static bool
set_demangling (struct options *options, const struct option_row *row,
                char *argument)
{
  static const char *const words[]
      = { "none", "auto", "gnu-v3", "java", "gnat", "dlang", "rust", NULL };
  const char *word
      = argument
            ? find_keyword (row, argument, words,
                            "auto, gnu-v3, rust, dlang, gnat, java or none")
            : words[1];
  options->gprof.no_demangle = word == words[0];
  options->gprof.demangling = word == words[1] ? NULL : word;
  return word != NULL;
}

const struct option_row gprof_section_rows[] = {
  { 'p', "flat-profile", "[SPEC]", "print the flat profile, of SPEC alone",
    choose_section, PART_FLAT },
  { 'P', "no-flat-profile", "[SPEC]", "leave it out, or print it without SPEC",
    choose_section, PART_FLAT | EXCLUDES },
  { 'q', "graph", "[SPEC]", "print the call graph, from SPEC down",
    choose_section, PART_GRAPH },
  { 'B', NULL, NULL, "the same as -q", choose_section, PART_GRAPH },
  { 'Q', "no-graph", "[SPEC]", "leave it out, or print it without SPEC",
    choose_section, PART_GRAPH | EXCLUDES },
  { 'C', "exec-counts", "[SPEC]", "print the count of each function",
    choose_section, PART_COUNTS },
  { 'Z', "no-exec-counts", "[SPEC]",
    "leave them out, or print them without SPEC", choose_section,
    PART_COUNTS | EXCLUDES },
  { 'A', "annotated-source", "[SPEC]", "print the source with counts",
    choose_section, PART_SOURCE },
  { 'J', "no-annotated-source", "[SPEC]",
    "leave it out, or print it without SPEC", choose_section,
    PART_SOURCE | EXCLUDES },
  { 'i', "file-info", NULL, "say what each profile holds", choose_section,
    PART_FILE_INFO },
  { 'r', "function-ordering", NULL, "suggest a link order for functions",
    choose_section, PART_FUNCTION_ORDER },
  { 'R', "file-ordering", "MAP", "the same for the files in MAP, from nm -A",
    order_files, PART_FILE_ORDER },
  { 0 }
};

const struct option_row gprof_filter_rows[] = {
  { 'k', NULL, "SPEC/SPEC", "drop these arcs", drop_arcs, EXCLUDES },
  { 'n', "time", "SPEC", "in the graph, count only time under SPEC",
    add_choice, PART_TIME },
  { 'N', "no-time", "SPEC", "in the graph, count no time under SPEC",
    add_choice, PART_TIME | EXCLUDES },
  { 'f', NULL, "SPEC", "show the graph from SPEC down", add_choice,
    PART_GRAPH },
  { 'e', NULL, "SPEC", "show the graph without SPEC", add_choice,
    PART_GRAPH | EXCLUDES },
  { 'F', NULL, "SPEC", "both -f and -n", add_choice, PART_GRAPH | PART_TIME },
  { 'E', NULL, "SPEC", "both -e and -N", add_choice,
    PART_GRAPH | PART_TIME | EXCLUDES },
  { 'a', "no-static", NULL, "hide static functions", option_set_flag,
    FIELD (no_static) },
  { 'D', "ignore-non-functions", NULL, "ignore local labels in code",
    option_set_flag, FIELD (only_functions) },
  { 'z', "display-unused-functions", NULL, "list functions that never ran too",
    option_set_flag, FIELD (unused) },
  { 'c', "static-call-graph", NULL, "add the calls found in the machine code",
    option_set_flag, FIELD (static_calls) },
  { 'S', "external-symbol-table", "FILE",
    "take the executable's symbols from nm's text", option_set_string,
    FIELD (symbol_table) },
  { 'O', "file-format", "NAME", "accept only auto, magic, bsd or 4.4bsd",
    set_file_format, 0 },
  { 0 }
};

const struct option_row gprof_layout_rows[] = {
  { 0, "compat", NULL, "on classic files, gprof's figures and bytes",
    option_set_flag, FIELD (compat) },
  { 'b', "brief", NULL, "leave out the explanations", option_set_flag,
    FIELD (brief) },
  { 'l', "line", NULL, "break time and calls down by source line",
    option_set_flag, FIELD (by_line) },
  { 'L', "print-path", NULL, "print source files with their folders",
    option_set_flag, FIELD (full_paths) },
  { 0, "inline-file-names", NULL, "print file and line after each name",
    option_set_flag, FIELD (inline_files) },
  { 0, "demangle", "[STYLE]",
    "demangle names (the default), or one language's", set_demangling, 0 },
  { 'T', "traditional", NULL, "use the BSD layout", option_set_flag,
    FIELD (traditional) },
  { 'w', "width", "N", "make the index N columns wide (80)", set_number,
    FIELD (width) },
  { 'I', "directory-path", "DIR[:DIR]", "look here too for sources",
    option_add_folders, FIELD (source_path) },
  { 'x', "all-lines", NULL, "with -A -l, put a count on every line",
    option_set_flag, FIELD (all_lines) },
  { 'y', "separate-files", NULL, "with -A, write a file NAME-ann for each",
    option_set_flag, FIELD (separate_files) },
  { 'm', "min-count", "N", "with -A, mark counts below N with ##### (1)",
    set_number, FIELD (min_count) },
  { 't', "table-length", "N", "with -A, list the N busiest lines (10)",
    set_number, FIELD (table_length) },
  { 'd', "debug", "[N]", "print the size of the graph on standard error",
    option_set_flag, FIELD (debug) },
  { 0 }
};

bool
gprof_option_is_neutral (const struct option_row *row)
{
  return row->apply == set_demangling || row->apply == set_file_format
         || row->letter == 'I' || row->letter == 'S';
}

bool
gprof_options_finish (struct options *options)
{
  struct gprof_options *gprof = &options->gprof;
  const struct option_row path_row = { .data = FIELD (source_path) };
  char *path = getenv ("GPROF_PATH");
  if (path)
    option_add_folders (options, &path_row, path);
  options->report.gprof = gprof;
  if (gprof->choices.count && !options->report.has_sections)
    warning ("'%s' is ignored: symspecs apply only to gprof's sections of the "
             "text report; --object narrows any report",
             gprof->choices.items->spec.text);
  gprof->compat &= options->report.has_sections;
  gprof->by_line |= gprof->compat && options->sum;
  gprof->no_demangle |= gprof->compat && gprof->traditional;
  return !(gprof->asked & PART_FUNCTION_ORDER)
         || !(gprof->asked & PART_FILE_ORDER)
         || fail ("give either --function-ordering or --file-ordering");
}

#include "gprof-multi/report/listing.h"

#include "gprof-multi/analysis/lines.h"
#include "gprof-multi/analysis/tree.h"
#include "gprof-multi/load/disassembly.h"
#include "gprof-multi/load/source_files.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum
{
  /* A longer run of lines without time is left out, but for its ends.  */
  LONGEST_GAP = 60,
  CONTEXT = 3,
  MOST_LISTED = 100 /* Functions for one SPEC.  */
};

/* The percentage of the run from which a line stands out.  */
#define HOT 10

struct lister
{
  struct sheet *sheet;
  struct source_files sources;
  int calls_width; /* 0 if the function at hand makes no counted calls.  */
};

/* Print TEXT after the figures of ROW, or after blanks if that is NULL.  */
static void
print_row (const struct lister *to, const struct line_row *row,
           enum style style, const char *text)
{
  const struct sheet *sheet = to->sheet;
  double total = row ? sheet_share (sheet, row->total_seconds) : 0;
  char *line = total > 0 ? xasprintf ("%5.1f%% %5.1f%%", total,
                                      sheet_share (sheet, row->self_seconds))
                         : xasprintf ("%13s", "");
  if (row && row->counted)
    append (&line, "%*" PRIu64, to->calls_width, row->calls);
  else
    append (&line, "%*s", to->calls_width, "");
  append (&line, "%s", text);
  screen_text (sheet->out, sheet->screen, total >= HOT ? STYLE_HOT : style,
               line);
  free (line);
}

static void
print_heading (struct lister *to, const line_rows *rows, const char *columns)
{
  to->calls_width = 0;
  for (size_t i = 0; i < rows->count; i++)
    {
      const struct line_row *row = &rows->items[i];
      int width = snprintf (NULL, 0, " %5" PRIu64, row->calls);
      if (row->counted && width > to->calls_width)
        to->calls_width = width;
    }
  screen_line (to->sheet->out, to->sheet->screen, STYLE_HEADING,
               " total   self%*s%s", to->calls_width,
               to->calls_width ? "calls" : "", columns);
}

static void
print_line (const struct lister *to, const struct source_file *file,
            uint32_t number, const struct line_row *row)
{
  char *source = source_line (file, number);
  char *text = xasprintf (" %5" PRIu32 "  %s", number, source);
  print_row (to, row, STYLE_PLAIN, text);
  free (text);
  free (source);
}

/* Print the lines of FILE from FIRST up to END, which have no time.  */
static void
print_gap (const struct lister *to, const struct source_file *file,
           uint32_t first, uint32_t end)
{
  for (uint32_t at = first;
       file->is_usable && at < end && at <= file->text.lines.count; at++)
    if (end - first <= LONGEST_GAP || at < first + CONTEXT
        || at >= end - CONTEXT)
      print_line (to, file, at, NULL);
    else if (at == first + CONTEXT)
      print_row (to, NULL, STYLE_FAINT, "   ...");
}

/* Print the COUNT ROWS, all in the file of PLACE, among the lines around them.
   PLACE is where FUNCTION is declared if that is in this file.  */
static void
print_file (struct lister *to, const struct function *function,
            struct source_place place, const struct line_row *rows,
            size_t count)
{
  const struct source_file *file
      = source_file_of (&to->sources, function->object, place);
  char *name = escape_text (place.file, "");
  screen_text (to->sheet->out, to->sheet->screen, STYLE_FAINT, name);
  free (name);
  if (file->trouble)
    warning ("%s: %s", place.file, file->trouble);

  uint32_t next
      = count && rows->place.line < place.line ? rows->place.line : place.line;
  uint32_t last = place.line;
  for (size_t i = 0; i < count; i++)
    {
      const struct line_row *row = &rows[i];
      print_gap (to, file, next, row->place.line);
      print_line (to, file, row->place.line, row);
      last = row->place.line > last ? row->place.line : last;
      next = row->place.line + 1;
    }
  if (function->declared.file && !strcmp (function->declared.file, place.file))
    last = source_function_end (file, place.line, last);
  print_gap (to, file, next, last + 1);
}

static const struct line_row *
end_of (const line_rows *rows)
{
  return rows->count ? rows->items + rows->count : rows->items;
}

static bool
has_line (const struct line_row *row)
{
  return row->place.file && row->place.line;
}

/* FUNCTION stands for all that CHOSEN marks.  */
static bool
list_source (struct lister *to, const struct function *function,
             const bool *chosen)
{
  line_rows rows = function_lines (to->sheet->profile, chosen);
  const struct line_row *end = end_of (&rows);
  bool any_line = false;
  for (const struct line_row *row = rows.items; row < end; row++)
    any_line |= has_line (row);
  if (any_line || function->declared.file)
    print_heading (to, &rows, "  line");
  else
    warning (
        "%s has no source lines; build it with -g, or see its instructions "
        "with --disassemble",
        function->short_label);
  if (!any_line && function->declared.file)
    print_file (to, function, function->declared, NULL, 0);

  for (const struct line_row *row = rows.items, *next; any_line && row < end;
       row = next)
    {
      next = row + 1;
      if (!has_line (row))
        {
          print_row (to, row, STYLE_PLAIN, "        (code without a line)");
          continue;
        }
      while (next < end && has_line (next)
             && !strcmp (next->place.file, row->place.file))
        next++;
      bool is_home = function->declared.file && function->declared.line
                     && !strcmp (function->declared.file, row->place.file);
      print_file (to, function, is_home ? function->declared : row->place, row,
                  (size_t)(next - row));
    }
  free (rows.items);
  return any_line || function->declared.file;
}

/* Name the source line of INSTRUCTION, if it is not that of the one before. */
static void
print_origin (struct lister *to, uint32_t object,
              const struct instruction *instruction,
              struct source_place *before)
{
  struct source_place place = instruction->place;
  if (!place.file
      || (place.file == before->file && place.line == before->line))
    return;
  *before = place;
  const struct source_file *file
      = source_file_of (&to->sources, object, place);
  char *where = place_text (to->sheet, place);
  char *source = source_line (file, file->trouble ? 0 : place.line);
  char *text = xasprintf ("  %s  %s", where, source + strspn (source, " "));
  print_row (to, NULL, STYLE_FAINT, text);
  free (text);
  free (source);
  free (where);
}

/* Add up the rows from *ROW on that lie below END, and step past them.  Rows
   of one instruction differ in whether it was running or calling.  */
static struct line_row
take_rows (const struct line_row **row, const struct line_row *last,
           uint64_t end)
{
  struct line_row sum = { 0 };
  for (; *row < last && (*row)->address < end; ++*row)
    {
      sum.total_seconds += (*row)->total_seconds;
      sum.self_seconds += (*row)->self_seconds;
      sum.counted |= (*row)->counted;
      sum.calls += (*row)->calls;
    }
  return sum;
}

static void
print_unknown_code (const struct lister *to, const struct line_row **row,
                    const struct line_row *last, uint64_t end)
{
  struct line_row sum = take_rows (row, last, end);
  if (sum.total_seconds > 0 || sum.calls)
    print_row (to, &sum, STYLE_PLAIN,
               "            (code whose bounds are not known)");
}

static void
print_instructions (struct lister *to, const struct function *function,
                    const instruction_list *code, const line_rows *rows)
{
  const struct line_row *row = rows->items, *last = end_of (rows);
  struct source_place before = { 0 };
  size_t idle = CONTEXT; /* Instructions since the last that had time.  */
  for (size_t i = 0; i < code->count; i++)
    {
      const struct instruction *it = &code->items[i];
      print_unknown_code (to, &row, last, it->address);
      const struct line_row *first = row;
      struct line_row sum = take_rows (&row, last, it->end);
      idle = row > first ? 0 : idle + 1;
      /* Of a function that this one is inlined into, only the parts show.  */
      bool is_near
          = idle <= CONTEXT
            || (row < last
                && row->address < code->items[i + CONTEXT < code->count
                                                  ? i + CONTEXT
                                                  : code->count - 1]
                                      .end);
      if (function->is_inlined && !is_near)
        {
          if (idle == CONTEXT + 1 && i)
            print_row (to, NULL, STYLE_FAINT, "       ...");
          continue;
        }
      print_origin (to, function->object, it, &before);
      char *text = xasprintf (" %9" PRIx64 "  %s", it->address, it->text);
      print_row (to, &sum, STYLE_PLAIN, text);
      free (text);
    }
  print_unknown_code (to, &row, last, UINT64_MAX);
}

static bool
list_instructions (struct lister *to, const struct function *function,
                   const bool *chosen)
{
  const struct profile *profile = to->sheet->profile;
  const struct profile_object *object
      = &profile->objects.items[function->object];
  line_rows rows = function_instructions (profile, chosen);
  uint64_t *addresses = xcalloc (rows.count + 1, sizeof *addresses);
  for (size_t i = 0; i < rows.count; i++)
    addresses[i] = rows.items[i].address;
  addresses[rows.count] = function->address;

  instruction_list code = { 0 };
  const char *trouble = disassemble (&code, object, addresses,
                                     rows.count + function->has_code);
  if (trouble)
    warning ("%s: %s", object->path, trouble);
  else
    {
      print_heading (to, &rows, "   address  instruction");
      print_instructions (to, function, &code, &rows);
    }
  instructions_free (&code);
  free (addresses);
  free (rows.items);
  return !trouble;
}

/* Instances of a template and clones of a function share their source.  */
static bool
share_source (const struct function *a, const struct function *b)
{
  return a->declared.file && b->declared.file
         && a->declared.line == b->declared.line
         && !strcmp (a->declared.file, b->declared.file)
         && !strncmp (a->short_name, b->short_name,
                      strcspn (a->short_name, "."));
}

static void
print_title (struct sheet *sheet, uint32_t index, size_t members,
             const bool *chosen)
{
  const struct profile *profile = sheet->profile;
  const struct function *function = &profile->functions.items[index];
  double self = 0, total = function->total_seconds;
  uint64_t calls = 0;
  for (size_t i = 0; i < profile->functions.count; i++)
    if (chosen[i])
      {
        self += profile->functions.items[i].self_seconds;
        calls += profile->functions.items[i].calls;
      }
  if (members > 1 && profile->nodes.count)
    {
      uint32_t *keys = function_keys (&profile->nodes);
      for (size_t i = 0; i < profile->nodes.count; i++)
        keys[i] = chosen[keys[i]] ? 0 : NO_INDEX;
      double *seconds = seconds_by_key (&profile->nodes, keys, 1);
      total = *seconds;
      free (seconds);
      free (keys);
    }
  char *remark = members > 1 ? xasprintf ("in %zu copies: ", members) : NULL;
  append (&remark, "%.1f%% total, %.1f%% self", sheet_share (sheet, total),
          sheet_share (sheet, self));
  if (function->counting != NOT_COUNTED)
    append (&remark, ", %" PRIu64 " call%s", calls, plural (calls));
  sheet_row (sheet, STYLE_HEADING, "", index, remark);
  free (remark);
}

static int
by_total (const void *context, uint32_t left, uint32_t right)
{
  const struct function *functions = context;
  return COMPARE (functions[right].total_seconds,
                  functions[left].total_seconds);
}

static bool
print_listing (struct lister *to, const char *spec, bool is_source)
{
  const struct profile *profile = to->sheet->profile;
  const struct function *functions = profile->functions.items;
  index_list found = symspec_functions (profile, spec);
  sort_indexes (found.items, found.count, by_total, functions);
  bool any_shown = false;
  for (size_t listed = 0; found.count && listed < MOST_LISTED; listed++)
    {
      bool *chosen = xcalloc (profile->functions.count, sizeof *chosen);
      uint32_t first = found.items[0];
      size_t count = found.count;
      found.count = 0;
      for (size_t i = 0; i < count; i++)
        if (!i
            || (is_source
                && share_source (&functions[first],
                                 &functions[found.items[i]])))
          chosen[found.items[i]] = true;
        else
          found.items[found.count++] = found.items[i];
      print_title (to->sheet, first, count - found.count, chosen);
      any_shown |= (is_source ? list_source : list_instructions) (
          to, &functions[first], chosen);
      putc ('\n', to->sheet->out);
      free (chosen);
    }
  if (found.count)
    warning (
        "'%s' matches %zu more functions, with less time; they are left out",
        spec, found.count);
  free (found.items);
  return any_shown;
}

bool
print_listings (struct sheet *sheet, const struct report_request *request)
{
  struct lister to
      = { .sheet = sheet,
          .sources = { .profile = sheet->profile,
                       .folders = &request->gprof->source_path } };
  bool ok = true;
  for (size_t i = 0; i < request->listed.count; i++)
    ok &= print_listing (&to, request->listed.items[i], true);
  for (size_t i = 0; i < request->disassembled.count; i++)
    ok &= print_listing (&to, request->disassembled.items[i], false);
  source_files_free (&to.sources);
  return ok;
}

#include "gprof-multi/report/summary.h"

#include "gprof-multi/load/source_files.h"
#include "gprof-multi/report/advice.h"
#include "gprof-multi/report/path_rows.h"
#include "gprof-multi/report/trust.h"
#include "gprof-multi/support/quote.h"
#include "gprof-multi/support/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Numbers of lines.  With the prompt, a summary fills a terminal of 24.  */
enum
{
  SUMMARY_ROWS = 23,
  MOST_WARNINGS = 3,
  MOST_OBJECTS = 2,
  MOST_OWN_LINES = 3,
  MOST_ADVICE = 4,
  SECTION_HEAD = 2 /* A blank line and a heading.  */
};

/* The least percentage of the run for which a line of source is shown.  */
#define NOTABLE 5
/* The same for a function whose calls are not counted.  */
#define LEAST_SELF 0.5

static void
print_title (struct sheet *sheet)
{
  char *title = trust_title (sheet->profile, sheet->screen->columns);
  screen_line (sheet->out, sheet->screen, STYLE_HEADING, "%s", title);
  free (title);
}

/* Print at most MOST of LINES, which this frees, and return how many.  */
static size_t
print_some (struct sheet *sheet, enum style style, string_list *lines,
            size_t most)
{
  size_t count = MIN (lines->count, most);
  for (size_t i = 0; i < count; i++)
    screen_line (sheet->out, sheet->screen, style, "%s%s", lines->items[i],
                 i + 1 == most && count < lines->count ? " ..." : "");
  string_list_free (lines);
  return count;
}

/* What the head says of the states, and whatever it warns of.  Return the
   number of lines.  */
static size_t
print_trust (struct sheet *sheet)
{
  string_list facts = { 0 }, warnings = { 0 };
  trust_briefly (sheet->profile, sheet->screen->columns, &facts, &warnings);
  size_t count = print_some (sheet, STYLE_PLAIN, &facts, MOST_WARNINGS);
  return count + print_some (sheet, STYLE_WARNING, &warnings, MOST_WARNINGS);
}

/* A closing brace runs destructors, which its TEXT does not name.  */
static void
print_own_line (struct sheet *sheet, enum style style, const char *figures,
                const struct hot_spot *line, const char *text)
{
  bool is_brace = *text == '}' && !text[strspn (text, "}); ")];
  uint32_t callee = is_brace ? main_callee (sheet->profile, line) : NO_INDEX;
  if (callee != NO_INDEX)
    {
      char *start = xasprintf ("%s}  calls ", figures);
      sheet_row (sheet, style, start, callee, "");
      free (start);
    }
  else if (*text)
    screen_line (sheet->out, sheet->screen, style, "%s%s", figures, text);
  else
    sheet_row (sheet, style, figures, line->function, "");
}

static void
print_own_lines (struct sheet *sheet, const hot_spots *lines,
                 const struct report_request *request)
{
  const struct profile *profile = sheet->profile;
  struct source_files files
      = { .profile = profile, .folders = &request->gprof->source_path };
  putc ('\n', sheet->out);
  screen_line (
      sheet->out, sheet->screen, STYLE_HEADING,
      "Hottest lines of your code, with the libraries that they call");
  size_t width = 0;
  for (size_t i = 0; i < lines->count; i++)
    {
      char *place = place_text (sheet, lines->items[i].place);
      width = MAX (width, strlen (place));
      free (place);
    }
  for (size_t i = 0; i < lines->count; i++)
    {
      const struct hot_spot *it = &lines->items[i];
      const struct source_file *file = source_file_of (
          &files, profile->functions.items[it->function].object, it->place);
      /* There is no room here to say that the text is in doubt.  */
      char *text = source_line (file, file->trouble ? 0 : it->place.line);
      char *figures
          = xasprintf ("%5.1f%%  ", sheet_share (sheet, it->seconds));
      char *place = place_text (sheet, it->place);
      append (&figures, "%-*s  ", (int)width, place);
      enum style style = it == lines->items ? STYLE_HOT : STYLE_PLAIN;
      print_own_line (sheet, style, figures, it, text + strspn (text, " "));
      free (place);
      free (figures);
      free (text);
    }
  source_files_free (&files);
}

/* The function whose listing tells the most, or NO_INDEX: the last of the
   user's own on PATH that is more than a single call.  */
static uint32_t
worth_listing (const struct profile *profile, const hot_spots *path)
{
  uint32_t best = NO_INDEX;
  for (size_t i = 0; i < path->count; i++)
    {
      const struct hot_spot *it = &path->items[i];
      if (it->place.file && is_own_code (profile, it->function, it->place)
          && (best == NO_INDEX || it->seconds >= path->items[0].seconds / 4))
        best = it->function;
    }
  return best;
}

/* Commands that show more of this profile, and then other ways to record.  */
static string_list
next_steps (const struct sheet *sheet, const hot_spots *path)
{
  const struct profile *profile = sheet->profile;
  uint32_t function = worth_listing (profile, path);
  char *views = xstrdup ("More: ");
  if (function != NO_INDEX)
    {
      char *spec
          = shell_quote (profile->functions.items[function].short_label);
      if (strlen (spec) < sheet->screen->columns / 2)
        append (&views, "--list=%s, ", spec);
      else
        append (&views, "--list=FUNCTION, ");
      free (spec);
    }
  if (profile->processes.count > 1)
    append (&views, "--processes, ");
  else if (profile->threads.count > 1)
    append (&views, "--threads, ");
  append (&views, "--format=html -o profile.html");

  string_list steps = { 0 }, advice = advise (profile);
  *VECTOR_ADD (&steps) = views;
  if (!advice.count && advice_is_to_count (profile))
    *VECTOR_ADD (&advice)
        = xstrdup ("for exact counts of calls, record with --count='*'");
  for (size_t i = 0; i < advice.count; i++)
    {
      string_list lines = { 0 };
      text_wrap (&lines, advice.items[i],
                 sheet->screen->columns - strlen ("      "));
      /* Half a sentence is of no use, and the head has them all.  */
      bool fits = steps.count + lines.count <= MOST_ADVICE;
      for (size_t j = 0; fits && j < lines.count; j++)
        *VECTOR_ADD (&steps) = xasprintf ("      %s", lines.items[j]);
      string_list_free (&lines);
    }
  string_list_free (&advice);
  return steps;
}

/* How many of FUNCTIONS, from the first on, are worth a row.  */
static size_t
count_notable (const struct sheet *sheet, const index_list *functions)
{
  size_t count = MIN (functions->count, 1);
  for (; count < functions->count; count++)
    {
      const struct function *it
          = &sheet->profile->functions.items[functions->items[count]];
      if (sheet_share (sheet, it->self_seconds) < LEAST_SELF && !it->calls)
        break;
    }
  return count;
}

/* The functions and then PATH, on at most ROOM lines besides their heads.  */
static void
print_functions_and_path (struct sheet *sheet, const hot_spots *path,
                          const uint32_t *own, size_t room)
{
  index_list functions = functions_in_order (sheet->profile, BY_SELF);
  size_t rows = MIN (count_notable (sheet, &functions),
                     room - MIN (path->count, (room + 1) / 2));
  putc ('\n', sheet->out);
  if (rows)
    print_functions (sheet, &functions, rows, 0, own);
  else
    screen_line (sheet->out, sheet->screen, STYLE_PLAIN,
                 "No time and no calls were recorded.");
  if (path->count)
    {
      putc ('\n', sheet->out);
      screen_line (sheet->out, sheet->screen, STYLE_HEADING, "Hottest path");
      print_path (sheet, path, room - rows);
    }
  free (functions.items);
}

void
print_summary_screen (struct sheet *sheet,
                      const struct report_request *request)
{
  const struct profile *profile = sheet->profile;
  uint32_t *own = own_locations (profile);
  hot_spots path = hottest_path (profile);
  hot_spots lines = hottest_own_lines (profile, own, NO_INDEX);
  string_list steps = next_steps (sheet, &path);
  path_trim (profile, &path);

  print_title (sheet);
  size_t room = SUMMARY_ROWS - 1 - steps.count - 1 - SECTION_HEAD;
  room -= print_object_shares (sheet, MOST_OBJECTS);
  room -= print_trust (sheet);
  room -= path.count ? SECTION_HEAD : 0;

  /* The three lists share what is left, which is at least 5 lines.  */
  lines.count = MIN (lines.count, MIN (MOST_OWN_LINES, (room - 3) / 3));
  while (lines.count
         && sheet_share (sheet, lines.items[lines.count - 1].seconds)
                < NOTABLE)
    lines.count--;
  if (lines.count)
    {
      print_own_lines (sheet, &lines, request);
      room -= SECTION_HEAD + lines.count;
    }
  print_functions_and_path (sheet, &path, own, room);
  putc ('\n', sheet->out);
  print_some (sheet, STYLE_FAINT, &steps, MOST_ADVICE);
  free (path.items);
  free (lines.items);
  free (own);
}

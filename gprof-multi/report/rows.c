#include "gprof-multi/report/rows.h"

#include "gprof-multi/analysis/hot_path.h"
#include "gprof-multi/analysis/summary.h"
#include "gprof-multi/object/short_name.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/path.h"
#include "gprof-multi/support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum
{
  LEAST_LABEL = 12
};

struct sheet
sheet_new (FILE *out, const struct screen *screen,
           const struct profile *profile)
{
  return (struct sheet){
    .out = out,
    .screen = screen,
    .profile = profile,
    .has_calls = profile_counts_calls (profile),
    .has_kernel = percent (profile->kernel_seconds, profile->run_seconds) >= 1
  };
}

void
sheet_free (struct sheet *sheet)
{
  map_free (&sheet->labels);
}

static const char *
whole_label (const struct sheet *sheet, uint32_t index)
{
  const struct function *function = &sheet->profile->functions.items[index];
  return sheet->has_full_names ? function->label : function->short_label;
}

static char *
cut_label (struct sheet *sheet, uint32_t function, size_t columns)
{
  const char *whole = whole_label (sheet, function);
  char *label = fit_label (whole, columns);
  for (unsigned number = 2;
       map_intern (&sheet->labels, hash_string (label), 0, function)
       != function;
       number++)
    {
      free (label);
      label = fit_label (whole,
                         columns - (size_t)snprintf (NULL, 0, "~%u", number));
      append (&label, "~%u", number);
    }
  return label;
}

/* The remark starts after WIDTH columns, if the label lets it.  */
static void
print_row (struct sheet *sheet, enum style style, const char *figures,
           uint32_t function, const char *remark, size_t width)
{
  size_t taken = strlen (figures) + (*remark ? text_columns (remark) + 2 : 0);
  size_t columns = MAX (sheet->screen->columns, taken + LEAST_LABEL);
  char *label = cut_label (sheet, function, columns - taken);
  size_t used = strlen (figures) + text_columns (label);
  screen_line (sheet->out, sheet->screen,
               function + 1 == sheet->selected ? STYLE_SELECTED : style,
               "%s%s%*s  %s", figures, label, (int)(MAX (width, used) - used),
               "", remark);
  free (label);
}

void
sheet_row (struct sheet *sheet, enum style style, const char *figures,
           uint32_t function, const char *remark)
{
  print_row (sheet, style, figures, function, remark, 0);
}

void
sheet_rows (struct sheet *sheet, row_list *rows)
{
  size_t width = 0, remark_width = 0, columns = sheet->screen->columns;
  for (size_t i = 0; i < rows->count; i++)
    {
      const struct row *it = &rows->items[i];
      if (*it->remark)
        {
          width = MAX (width,
                       strlen (it->figures)
                           + text_columns (whole_label (sheet, it->function)));
          remark_width = MAX (remark_width, text_columns (it->remark) + 2);
        }
    }
  width = MIN (width, columns - MIN (remark_width, columns));
  for (size_t i = 0; i < rows->count; i++)
    {
      const struct row *it = &rows->items[i];
      print_row (sheet, STYLE_PLAIN, it->figures, it->function, it->remark,
                 width);
      free (it->figures);
      free (it->remark);
    }
  free (rows->items);
}

char *
place_text (const struct sheet *sheet, struct source_place place)
{
  if (!place.file)
    return xstrdup ("");
  char *name = escape_text (path_end (place.file, 1), "");
  const char *kind = strrchr (name, '.') ?: "";
  size_t most = sheet->screen->columns / 3;
  char *text = text_columns (name) > most && strlen (kind) < most / 2
                   ? xasprintf ("%.*s..%s",
                                (int)text_length_within (
                                    name, most - strlen (kind) - 2),
                                name, kind)
                   : xstrdup (name);
  append (&text, ":%" PRIu32, place.line);
  free (name);
  return text;
}

double
sheet_share (const struct sheet *sheet, double seconds)
{
  return percent (seconds, sheet->profile->run_seconds);
}

struct ordering
{
  const struct function *functions;
  enum function_order order;
};

static int
compare_functions (const void *context, uint32_t left, uint32_t right)
{
  const struct ordering *by = context;
  const struct function *a = &by->functions[left], *b = &by->functions[right];
  const int orders[]
      = { [BY_SELF] = COMPARE (b->self_seconds, a->self_seconds),
          [BY_TOTAL] = COMPARE (b->total_seconds, a->total_seconds),
          [BY_CALLS] = COMPARE (b->calls, a->calls) };
  return orders[by->order] ?: orders[BY_SELF] ?: orders[BY_CALLS] ?: orders[BY_TOTAL];
}

index_list
functions_in_order (const struct profile *profile, enum function_order order)
{
  struct ordering by = { profile->functions.items, order };
  index_list list = { 0 };
  for (uint32_t i = 0; i < profile->functions.count; i++)
    if (!is_outside (profile, i)
        && (by.functions[i].self_seconds > 0 || by.functions[i].calls
            || by.functions[i].total_seconds > 0))
      *VECTOR_ADD (&list) = i;
  sort_indexes (list.items, list.count, compare_functions, &by);
  return list;
}

static void
append_calls (char **figures, const struct function *function, double period)
{
  char mark = function->counting == COUNTED_AT_SYMBOL ? '*' : ' ';
  if (function->counting == NOT_COUNTED)
    append (figures, "%13s", "");
  else if (period > 0)
    append (figures, " %11.0f%c", (double)function->calls / period, mark);
  else
    append (figures, " %11" PRIu64 "%c", function->calls, mark);
}

/* A new string for the end of the row of the function INDEX.  */
static char *
remark_on (const struct sheet *sheet, uint32_t index, const uint32_t *own)
{
  const struct function *function = &sheet->profile->functions.items[index];
  hot_spots lines = own ? hottest_own_lines (sheet->profile, own, index)
                        : (hot_spots){ 0 };
  char *remark;
  if (lines.count && lines.items->seconds > function->self_seconds / 2)
    {
      char *place = place_text (sheet, lines.items->place);
      double share = percent (lines.items->seconds, function->self_seconds);
      remark = xasprintf (
          "%s %s", lines.items->function == index ? "at" : "via", place);
      if (share < 90)
        append (&remark, " (%.0f%%)", share);
      free (place);
    }
  else
    remark = xstrdup (function->is_inlined && !function->has_code ? "(inlined)"
                                                                  : "");
  free (lines.items);
  return remark;
}

void
print_functions (struct sheet *sheet, const index_list *functions,
                 size_t count, double period, const uint32_t *own)
{
  row_list rows = { 0 };
  const struct profile *profile = sheet->profile;
  bool has_calls = sheet->has_calls;
  bool has_kernel = sheet->has_kernel;
  screen_line (sheet->out, sheet->screen, STYLE_HEADING,
               "  self  total%s%s function", has_kernel ? " kernel" : "",
               !has_calls   ? " "
               : period > 0 ? "     calls/s "
                            : "       calls ");
  for (size_t i = 0; i < count && i < functions->count; i++)
    {
      const struct function *function
          = &profile->functions.items[functions->items[i]];
      char *figures = xasprintf ("%5.1f%% %5.1f%%",
                                 sheet_share (sheet, function->self_seconds),
                                 sheet_share (sheet, function->total_seconds));
      if (has_kernel && function->kernel_seconds > 0)
        append (&figures, " %5.1f%%",
                sheet_share (sheet, function->kernel_seconds));
      else if (has_kernel)
        append (&figures, "%7s", "");
      if (has_calls)
        append_calls (&figures, function, period);
      append (&figures, has_calls ? " " : "  ");
      *VECTOR_ADD (&rows)
          = (struct row){ figures, functions->items[i],
                          remark_on (sheet, functions->items[i], own) };
    }
  sheet_rows (sheet, &rows);
}

size_t
print_object_shares (struct sheet *sheet, size_t rows)
{
  struct summary summary = summarize (sheet->profile);
  size_t printed = 0;
  char *line = NULL;
  for (size_t i = 0; i < summary.objects.count && printed < rows; i++)
    {
      const struct profile_object *object = summary.objects.items[i].object;
      double share = sheet_share (sheet, object->self_seconds);
      if (share < 0.5)
        break;
      char *part = xasprintf ("%s %.1f%%", object->label, share);
      if (line
          && text_columns (line) + text_columns (part) + 2
                 > sheet->screen->columns)
        {
          screen_line (sheet->out, sheet->screen, STYLE_PLAIN, "%s", line);
          printed++;
          free (line);
          line = NULL;
        }
      append (&line, "%s%s",
              line ? ", "
              : i  ? "         "
                   : "Objects: ",
              part);
      free (part);
    }
  if (line && printed < rows)
    {
      screen_line (sheet->out, sheet->screen, STYLE_PLAIN, "%s", line);
      printed++;
    }
  free (line);
  summary_free (&summary);
  return printed;
}

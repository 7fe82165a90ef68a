#include "gprof-multi/report/rows.h"

#include "gprof-multi/analysis/summary.h"
#include "gprof-multi/object/short_name.h"
#include "gprof-multi/support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum
{
  LEAST_LABEL = 12
};

void
sheet_free (struct sheet *sheet)
{
  map_free (&sheet->labels);
}

char *
sheet_label (struct sheet *sheet, uint32_t function, size_t columns)
{
  const char *whole = sheet->profile->functions.items[function].short_label;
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

void
sheet_row (struct sheet *sheet, enum style style, const char *figures,
           uint32_t function, const char *remark)
{
  size_t taken = strlen (figures) + (*remark ? text_columns (remark) + 2 : 0);
  size_t columns = sheet->screen->columns;
  char *label = sheet_label (sheet, function,
                             taken + LEAST_LABEL < columns ? columns - taken
                                                           : LEAST_LABEL);
  screen_line (sheet->out, sheet->screen,
               function + 1 == sheet->selected ? STYLE_SELECTED : style,
               "%s%s  %s", figures, label, remark);
  free (label);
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
            || (order == BY_TOTAL && by.functions[i].total_seconds > 0)))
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

void
print_functions (struct sheet *sheet, const index_list *functions,
                 size_t count, double period)
{
  const struct profile *profile = sheet->profile;
  bool has_calls = profile_counts_calls (profile);
  bool has_kernel = sheet_share (sheet, profile->kernel_seconds) >= 1;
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
      sheet_row (sheet, STYLE_PLAIN, figures, functions->items[i],
                 function->is_inlined && !function->has_code ? "(inlined)"
                                                             : "");
      free (figures);
    }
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

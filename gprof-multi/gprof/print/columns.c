#include "gprof-multi/gprof/print/columns.h"

#include "gprof-multi/support/escape.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum
{
  FIELD_SIZE = 32,
  CACHE_LINE = 64
};

size_t
put_text (const struct printer *to, const char *text)
{
  return fwrite_unlocked (text, 1, strlen (text), to->out);
}

size_t
put_blanks (const struct printer *to, int64_t count)
{
  for (int64_t i = 0; i < count; i++)
    putc_unlocked (' ', to->out);
  return count > 0 ? (size_t)count : 0;
}

/* Write VALUE with a point before its last DECIMALS digits.  */
static size_t
put_digits (const struct printer *to, uint64_t value, int width, int decimals)
{
  char field[FIELD_SIZE];
  int length = 0;
  do
    {
      field[length++] = (char)('0' + value % 10);
      if (length == decimals)
        field[length++] = '.';
      value /= 10;
    }
  while (value || (decimals && length < decimals + 2));
  size_t blanks = put_blanks (to, width - length);
  for (int i = length; i-- > 0;)
    putc_unlocked (field[i], to->out);
  return blanks + (size_t)length + put_blanks (to, -width - length);
}

size_t
put_count (const struct printer *to, uint64_t count, int width)
{
  return put_digits (to, count, width, 0);
}

size_t
put_fixed (const struct printer *to, double value, int width, int decimals)
{
  static const double scales[] = { 1, 10, 100, 1000 };
  double scaled = value * scales[decimals];
  if (!signbit (value) && scaled < 1e9)
    {
      /* The product is rounded, which matters only this close to a half.  */
      uint64_t whole = (uint64_t)scaled;
      double rest = scaled - (double)whole;
      if (rest < 0.499999 || rest > 0.500001)
        return put_digits (to, whole + (rest > 0.5), width, decimals);
    }
  return (size_t)fprintf (to->out, "%*.*f", width, decimals, value);
}

size_t
put_time (const struct printer *to, double time, int width)
{
  size_t length = put_blanks (to, 1);
  return length + put_fixed (to, time / to->graph->rate, width, to->decimals);
}

size_t
put_file (const struct printer *to, const char *path)
{
  char *name
      = escape_text (to->options->full_paths ? path : basename (path), "");
  size_t length = put_text (to, name);
  free (name);
  return length;
}

size_t
put_name (const struct printer *to, const struct row *row)
{
  const struct gprof_options *options = to->options;
  size_t length = put_text (to, row->label);
  if (!row->place.file || !(options->by_line || options->inline_files))
    return length;
  length += put_text (to, " (");
  length += put_file (to, row->place.file);
  length += put_text (to, ":");
  length += put_count (to, row->place.line, 0);
  if (options->by_line)
    length += (size_t)fprintf (to->out, " @ %" PRIx64, row->address);
  return length + put_text (to, ")");
}

void
prefetch_row (const struct row *row)
{
  for (size_t at = 0; at < sizeof *row; at += CACHE_LINE)
    __builtin_prefetch ((const char *)row + at);
  __builtin_prefetch ((const char *)(row + 1) - 1);
}

void
prefetch_rows (const struct graph *graph, const index_list *rows, size_t at)
{
  if (at + 2 * LOOK_AHEAD >= rows->count)
    return;
  prefetch_row (graph_row (graph, rows->items[at + 2 * LOOK_AHEAD]));
  __builtin_prefetch (graph_row (graph, rows->items[at + LOOK_AHEAD])->label);
}

size_t
put_tag (const struct printer *to, const struct row *row)
{
  putc_unlocked (row->is_shown ? '[' : '(', to->out);
  size_t digits = put_count (to, row->number, 0);
  putc_unlocked (row->is_shown ? ']' : ')', to->out);
  return digits + 2;
}

int
tag_length (const struct row *row)
{
  int length = 3;
  for (uint32_t rest = row->number; rest >= 10; rest /= 10)
    length++;
  return length;
}

void
put_mark (const struct printer *to, const struct row *row)
{
  if (row->is_counted_at_symbol)
    put_text (to, " *");
}

void
put_label (const struct printer *to, const struct row *row, bool is_own_line)
{
  const struct row *owner = graph_row (to->graph, row->owner);
  put_name (to, row);
  if (is_own_line)
    put_mark (to, row);
  if (owner->cycle)
    {
      put_text (to, " <cycle ");
      put_count (to, owner->cycle, 0);
      put_text (to, ">");
    }
  if (owner->number)
    {
      put_blanks (to, 1);
      put_tag (to, owner);
    }
}

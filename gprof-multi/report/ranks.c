#include "gprof-multi/report/ranks.h"

#include "gprof-multi/support/escape.h"

#include <inttypes.h>
#include <stdlib.h>

enum
{
  MOST_SHORT_ROWS = 30,
  MOST_LISTED = 16 /* The text has a row for each rank of so small a job.  */
};

/* Go on with a row, after its first column.  */
static void
print_times (FILE *out, const struct rank *rank)
{
  fprintf (out, " %9.3f %9.3f %12.3f", rank->seconds, rank->mpi_seconds,
           seconds_outside_mpi (rank));
  if (rank->host)
    {
      fputs ("  ", out);
      print_escaped (out, rank->host);
    }
  putc ('\n', out);
}

static void
print_list (FILE *out, const struct ranks *ranks)
{
  const struct rank *list = ranks->list.items;
  if (ranks->slowest == NO_INDEX)
    {
      fprintf (out, "Ranks: %zu, without time\n\n", ranks->list.count);
      return;
    }
  fprintf (out,
           "Ranks: %zu\nSlowest rank: %" PRId32 "\n\n"
           "  rank   seconds    in MPI  outside MPI  host\n",
           ranks->list.count, list[ranks->slowest].number);
  for (size_t i = 0; i < ranks->list.count; i++)
    if (ranks->list.count <= MOST_LISTED || i == ranks->slowest)
      {
        fprintf (out, "%6" PRId32, list[i].number);
        print_times (out, &list[i]);
      }
  fputs ("  mean", out);
  print_times (out, &ranks->mean);
  putc ('\n', out);
}

static void
print_function (FILE *out, const struct function *function,
                const struct function_spread *spread)
{
  const struct spread *self = &spread->self_seconds, *calls = &spread->calls;
  const struct spread *total = &spread->total_seconds;
  fprintf (out, "%7.3f %7.3f %7.3f %7.3f %7.3f %7.3f", self->min, self->mean,
           self->max, total->min, total->mean, total->max);
  fprintf (out, " %6" PRId32, (total->max > 0 ? total : calls)->max_rank);
  if (function->counting == NOT_COUNTED)
    fprintf (out, " %9s %11s %9s", "-", "-", "-");
  else
    fprintf (out, " %9.0f %11.1f %9.0f", calls->min, calls->mean, calls->max);
  fprintf (out, "  %s\n", function->label);
}

void
print_short_ranks (struct sheet *sheet, const struct ranks *ranks)
{
  print_list (sheet->out, ranks);
  fputs ("Total seconds of functions over ranks:\n\n", sheet->out);
  screen_line (sheet->out, sheet->screen, STYLE_HEADING,
               "    min    mean     max   rank  function");
  uint32_t *order = functions_by_spread (sheet->profile, ranks);
  for (size_t i = 0;
       i < sheet->profile->functions.count && i < MOST_SHORT_ROWS; i++)
    {
      const struct spread *total
          = &ranks->functions.items[order[i]].total_seconds;
      char *figures
          = xasprintf ("%7.3f %7.3f %7.3f %6" PRId32 "  ", total->min,
                       total->mean, total->max, total->max_rank);
      if (total->max > 0)
        sheet_row (sheet, STYLE_PLAIN, figures, order[i], "");
      free (figures);
    }
  free (order);
  putc ('\n', sheet->out);
}

void
print_ranks (struct sheet *sheet, const struct ranks *ranks)
{
  FILE *out = sheet->out;
  const struct profile *profile = sheet->profile;
  print_list (out, ranks);
  fputs ("Functions over ranks:\n\n"
         "----- self seconds ---- -------- total seconds ------- "
         "------------ calls ------------\n"
         "    min    mean     max     min    mean     max   rank "
         "      min        mean       max  name\n",
         out);
  uint32_t *order = functions_by_spread (profile, ranks);
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      const struct function_spread *spread = &ranks->functions.items[order[i]];
      if (spread->total_seconds.max > 0 || spread->calls.max > 0)
        print_function (out, &profile->functions.items[order[i]], spread);
    }
  free (order);
  putc ('\n', out);
}

static void
put_spread (struct json *json, const char *key, const struct spread *spread)
{
  json_open (json, key, '{');
  json_number (json, "min", spread->min);
  json_number (json, "mean", spread->mean);
  json_number (json, "max", spread->max);
  json_integer (json, "max_rank", spread->max_rank);
  json_close (json, '}');
}

static void
put_function (struct json *json, const struct profile *profile,
              const struct ranks *ranks, uint32_t id)
{
  const struct function_spread *spread = &ranks->functions.items[id];
  json_open (json, NULL, '{');
  json_count (json, "id", id);
  put_spread (json, "self_seconds", &spread->self_seconds);
  put_spread (json, "total_seconds", &spread->total_seconds);
  if (profile->functions.items[id].counting == NOT_COUNTED)
    json_null (json, "calls");
  else
    put_spread (json, "calls", &spread->calls);
  json_close (json, '}');
}

static void
put_rank (struct json *json, const struct rank *rank)
{
  json_open (json, NULL, '{');
  json_integer (json, "rank", rank->number);
  json_string (json, "host", rank->host);
  json_number (json, "seconds", rank->seconds);
  json_number (json, "mpi_seconds", rank->mpi_seconds);
  json_close (json, '}');
}

void
put_ranks (struct json *json, const char *key, const struct profile *profile,
           const struct ranks *ranks)
{
  json_open (json, key, '{');
  if (ranks->slowest == NO_INDEX)
    json_null (json, "slowest");
  else
    json_integer (json, "slowest", ranks->list.items[ranks->slowest].number);
  json_open (json, "list", '[');
  for (size_t i = 0; i < ranks->list.count; i++)
    put_rank (json, &ranks->list.items[i]);
  json_close (json, ']');
  json_open (json, "functions", '[');
  for (uint32_t i = 0; i < profile->functions.count; i++)
    if (!is_outside (profile, i))
      put_function (json, profile, ranks, i);
  json_close (json, ']');
  json_close (json, '}');
}

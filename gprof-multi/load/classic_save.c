/* Writing classic data as one file.  */

#include "gprof-multi/load/classic.h"
#include "gprof-multi/support/output.h"

#include <stdlib.h>

enum
{
  MAX_RATE = 1000000,
  MAX_SIZE_BITS = 31,
  ARC_SIZE = 21,
  HISTOGRAM_HEAD_SIZE = 41
};

/* A rate that all the histograms' rates divide, or 0 if it is too high.  A
   file has only one.  */
static uint64_t
common_rate (const struct classic_data *data)
{
  uint64_t rate = 1;
  for (size_t i = 0; i < data->histograms.count; i++)
    {
      uint64_t own = data->histograms.items[i].range.rate;
      uint64_t divisor = rate, rest = own;
      while (rest)
        {
          uint64_t next = divisor % rest;
          divisor = rest;
          rest = next;
        }
      uint64_t multiple = rate / divisor * own;
      if (!multiple || (i > 0 && multiple != rate && multiple > MAX_RATE))
        return 0;
      rate = multiple;
    }
  return rate;
}

/* About how large the file gets, with large figures spread over records.  */
static double
file_size (const struct classic_data *data, uint64_t rate)
{
  double size = 0;
  for (size_t i = 0; i < data->arcs.count; i++)
    size += ARC_SIZE * (1 + (double)data->arcs.items[i].calls / UINT32_MAX);
  for (size_t i = 0; i < data->histograms.count; i++)
    {
      const struct histogram *histogram = &data->histograms.items[i];
      uint64_t most = 0;
      for (uint32_t bin = 0; bin < histogram->range.bin_count; bin++)
        most = histogram->bins[bin] > most ? histogram->bins[bin] : most;
      size += (HISTOGRAM_HEAD_SIZE + 2.0 * histogram->range.bin_count)
              * (1
                 + (double)most * (double)rate / histogram->range.rate
                       / UINT16_MAX);
    }
  return size;
}

static void
write_at_rate (const struct classic_writer *writer,
               const struct histogram *histogram, uint32_t rate)
{
  struct classic_range range = histogram->range;
  uint64_t *bins = xcalloc (range.bin_count, sizeof *bins);
  for (uint32_t i = 0; i < range.bin_count; i++)
    if (histogram->bins[i])
      bins[i] = histogram->bins[i] * (rate / range.rate);
  range.rate = rate;
  classic_write_histogram (writer, &range, bins);
  free (bins);
}

bool
classic_save (const struct classic_data *data, FILE *out, const char *name,
              bool wraps)
{
  uint64_t rate = common_rate (data);
  if (!rate)
    return fail ("%s: no one rate of samples suits all the profiles; sum "
                 "those of each rate apart",
                 name);
  if (!wraps && file_size (data, rate) > (double)(1ULL << MAX_SIZE_BITS))
    return fail ("%s: the counts are too large for a classic file", name);
  struct classic_writer writer = { out, data->target, wraps };
  classic_write_header (&writer);
  for (size_t i = 0; i < data->histograms.count; i++)
    write_at_rate (&writer, &data->histograms.items[i], (uint32_t)rate);
  for (size_t i = 0; i < data->arcs.count; i++)
    classic_write_arc (&writer, &data->arcs.items[i]);
  if (data->blocks.count)
    classic_write_blocks (&writer, data->blocks.items,
                          (uint32_t)data->blocks.count);
  return true;
}

bool
classic_sum (const struct classic_data *data, const char *path, bool wraps)
{
  struct output output;
  return output_open (&output, path)
         && output_close (&output,
                          classic_save (data, output.stream, path, wraps));
}

/* The format of Callgrind, for KCachegrind and callgrind_annotate.

   It cannot say that a call was not counted: after "calls=0",
   callgrind_annotate takes the call's time for the caller's own.  Such an arc
   therefore has "calls=1" and leads to a name that ends in UNCOUNTED_MARK.  If
   other calls of the callee were counted, that name is a row of its own, and
   the callee's count stays exact.  */

#include "config.h"
#include "gprof-multi/analysis/lines.h"
#include "gprof-multi/report/formats.h"
#include "gprof-multi/support/escape.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define UNCOUNTED_MARK " (not counted)"

/* What the file says of one function.  */
struct entry
{
  struct source_place place; /* FILE is NULL if it is not known.  */
  bool has_counted_caller;
  bool has_uncounted_caller;
  bool named[2]; /* Its name has been written: plain, and marked.  */
};

struct writer
{
  FILE *out;
  const struct profile *profile;
  struct entry *entries;
  uint32_t current; /* The function whose costs are being written.  */
};

static const struct profile_object *
object_of (const struct writer *writer, uint32_t function)
{
  const struct profile *profile = writer->profile;
  return &profile->objects.items[profile->functions.items[function].object];
}

static void
describe_functions (struct writer *writer)
{
  const struct profile *profile = writer->profile;
  for (uint32_t i = 0; i < profile->functions.count; i++)
    writer->entries[i].place = profile->functions.items[i].declared;
  for (size_t i = 0; i < profile->arcs.count; i++)
    {
      const struct arc *arc = &profile->arcs.items[i];
      writer->entries[arc->callee].has_counted_caller |= arc->calls > 0;
      writer->entries[arc->callee].has_uncounted_caller |= arc->calls == 0;
    }
}

/* A leading parenthesis would be read as the start of a name's number.  And
   callgrind_annotate strips its folder from a caller's source file but not
   from a callee's, and then loses the call; "/." keeps it from that.  */
static void
print_path (FILE *out, const char *key, const char *path, bool is_source)
{
  fprintf (out, "%s=%s", key,
           *path == '('                ? "./"
           : is_source && *path == '/' ? "/."
                                       : "");
  print_escaped (out, path);
  putc ('\n', out);
}

/* Name FUNCTION: as the callee if PREFIX is "c", else as the one whose costs
   follow.  */
static void
print_function (struct writer *writer, const char *prefix, uint32_t function,
                bool marked)
{
  struct entry *entry = &writer->entries[function];
  FILE *out = writer->out;
  fputs (prefix, out);
  print_path (out, "ob", object_of (writer, function)->path, false);
  print_path (out, *prefix ? "cfi" : "fl",
              entry->place.file ? entry->place.file : "???", true);
  fprintf (out, "%sfn=(%" PRIu64 ")", prefix,
           2 * (uint64_t)function + marked + 1);
  if (!entry->named[marked])
    fprintf (out, " %s%s", writer->profile->functions.items[function].label,
             marked ? UNCOUNTED_MARK : "");
  entry->named[marked] = true;
  putc ('\n', out);
}

static void
enter (struct writer *writer, uint32_t function)
{
  const struct entry *entry = &writer->entries[function];
  if (writer->current == function)
    return;
  writer->current = function;
  putc ('\n', writer->out);
  print_function (writer, "", function,
                  entry->has_uncounted_caller && !entry->has_counted_caller);
}

/* Code inlined from another file goes to the function's first line, as
   callgrind_annotate would split the function by file.  */
static uint32_t
line_at (const struct writer *writer, uint32_t function,
         struct source_place place)
{
  struct source_place own = writer->entries[function].place;
  return own.file && place.file && !strcmp (place.file, own.file) ? place.line
                                                                  : own.line;
}

/* Return their sum.  */
static uint64_t
print_self_costs (struct writer *writer)
{
  uint64_t sum = 0;
  for (size_t i = 0; i < writer->profile->locations.count; i++)
    {
      const struct location *spot = &writer->profile->locations.items[i];
      if (!spot->samples && spot->seconds == 0)
        continue;
      enter (writer, spot->function);
      fprintf (writer->out, "%" PRIu32 " %" PRIu64 "\n",
               line_at (writer, spot->function, spot->place),
               nanoseconds (spot->seconds));
      sum += nanoseconds (spot->seconds);
    }
  return sum;
}

static void
print_call (struct writer *writer, const struct arc *arc, uint32_t line,
            uint64_t calls, double seconds)
{
  enter (writer, arc->caller);
  print_function (writer, "c", arc->callee, arc->calls == 0);
  fprintf (writer->out,
           "calls=%" PRIu64 " %" PRIu32 "\n%" PRIu32 " %" PRIu64 "\n",
           calls ? calls : 1, writer->entries[arc->callee].place.line, line,
           nanoseconds (seconds));
}

/* Print the arc INDEX, whose COUNT lines are PARTS.  Readers take the sum over
   a function's callers for its total, so a call made while the callee is
   already on the stack has no time.  */
static void
print_arc (struct writer *writer, uint32_t index, const struct arc_line *parts,
           size_t count)
{
  const struct arc *arc = &writer->profile->arcs.items[index];
  bool is_estimate = writer->profile->is_classic && arc->caller != arc->callee;
  /* A line of a counted arc can have time and no count, after a tail call.
     Its time goes to a line that has one, so that the count stays exact.  */
  double spare = 0;
  size_t printed = 0;
  for (size_t i = 0; arc->calls && i < count; i++)
    spare += parts[i].calls ? 0 : parts[i].entry_seconds;
  for (const struct arc_line *it = parts; it < parts + count; it++)
    if (it->calls || !arc->calls)
      {
        double seconds
            = is_estimate && arc->calls
                  ? arc->seconds * (double)it->calls / (double)arc->calls
                  : it->entry_seconds;
        print_call (writer, arc, line_at (writer, arc->caller, it->place),
                    it->calls, seconds + (printed++ ? 0 : spare));
      }
  if (!printed)
    print_call (writer, arc, writer->entries[arc->caller].place.line,
                arc->calls, is_estimate ? arc->seconds : spare);
}

static void
print_calls (struct writer *writer)
{
  arc_line_list parts = arc_lines (writer->profile);
  size_t end = 0;
  for (uint32_t arc = 0; arc < writer->profile->arcs.count; arc++)
    {
      size_t first = end;
      while (end < parts.count && parts.items[end].arc == arc)
        end++;
      print_arc (writer, arc, end > first ? &parts.items[first] : NULL,
                 end - first);
    }
  free (parts.items);
}

static void
print_header (FILE *out, const struct profile *profile)
{
  fputs ("# callgrind format\nversion: 1\ncreator: " PACKAGE_STRING "\n", out);
  if (profile->processes.count)
    {
      fputs ("cmd: ", out);
      print_escaped (out, profile->processes.items[0].command);
      putc ('\n', out);
    }
  fputs (profile->is_classic
             ? "desc: Note: the times of calls are estimated from their "
               "counts\n"
             : "desc: Note: calls of a name that ends in" UNCOUNTED_MARK
               " were only sampled; their numbers are no counts\n",
         out);
  fprintf (out,
           "positions: line\nevent: ns : %s time in nanoseconds\nevents: ns\n",
           profile->quality.clock == GMON_CLOCK_WALL ? "Wall" : "CPU");
}

bool
write_callgrind (FILE *out, const struct subject *subject,
                 const struct report_request *request)
{
  const struct profile *profile = &subject->profile;
  (void)request;
  struct writer writer
      = { out, profile,
          xcalloc (profile->functions.count, sizeof *writer.entries),
          NO_INDEX };
  describe_functions (&writer);
  print_header (out, profile);
  uint64_t total = print_self_costs (&writer);
  print_calls (&writer);
  /* callgrind_annotate lists only functions that have costs of their own.  */
  for (uint32_t i = 0; i < profile->functions.count; i++)
    if (profile->functions.items[i].self_seconds == 0)
      {
        enter (&writer, i);
        fprintf (out, "%" PRIu32 " 0\n", writer.entries[i].place.line);
      }
  fprintf (out, "\ntotals: %" PRIu64 "\n", total);
  free (writer.entries);
  return true;
}

/* The text report: which parts it has, and their order.  */

#include "gprof-multi/gprof/print/report.h"
#include "gprof-multi/report/diff.h"
#include "gprof-multi/report/formats.h"
#include "gprof-multi/report/head.h"
#include "gprof-multi/report/listing.h"
#include "gprof-multi/report/object_graph.h"
#include "gprof-multi/report/processes.h"
#include "gprof-multi/report/ranks.h"
#include "gprof-multi/report/summary.h"
#include "gprof-multi/report/terminal.h"
#include "gprof-multi/report/threads.h"

static void
print_tables (struct sheet *sheet, const struct report_request *request)
{
  if (request->show_processes)
    print_processes (sheet->out, sheet->profile, &request->screen);
  if (request->show_threads)
    print_threads (sheet->out, sheet->profile);
}

/* The parts that gprof does not have.  */
static bool
print_views (struct sheet *sheet, const struct subject *subject,
             const struct report_request *request)
{
  FILE *out = sheet->out;
  const struct profile *profile = sheet->profile;
  bool is_whole = request->is_for_terminal
                  || (request->has_sections && !request->gprof->asked);
  bool has_tables = request->show_threads || request->show_processes;
  bool has_listings = request->listed.count || request->disassembled.count;
  if (request->show_summary)
    print_summary_screen (sheet, request);
  if (request->show_summary && (is_whole || has_tables || has_listings))
    putc ('\n', out);
  if (subject->diff)
    print_diff (out, subject->diff, &request->screen);
  if (request->object_graph)
    print_object_graph (out, profile);
  if (request->object_graph && has_tables)
    putc ('\n', out);
  /* The head would push the tables off a terminal's first screen.  */
  if (request->screen.is_terminal)
    print_tables (sheet, request);
  if (is_whole && !profile->is_classic)
    print_head (out, profile, &request->screen);
  if (is_whole && subject->ranks)
    (request->is_for_terminal ? print_short_ranks
                              : print_ranks) (sheet, subject->ranks);
  if (!request->screen.is_terminal)
    print_tables (sheet, request);
  if (request->is_for_terminal)
    print_short_sections (sheet);
  return print_listings (sheet, request);
}

bool
write_text (FILE *out, const struct subject *subject,
            const struct report_request *request)
{
  struct sheet sheet = sheet_new (out, &request->screen, &subject->profile);
  sheet.has_full_names = request->has_full_names;
  bool ok = print_views (&sheet, subject, request);
  sheet_free (&sheet);
  bool has_tables = request->show_threads || request->show_processes;
  if (!ok || !request->has_sections || (has_tables && !request->gprof->asked))
    return ok;
  return print_gprof_report (out, &subject->profile, subject->classic,
                             request->gprof);
}

/* The text report: which parts it has, and their order.  */

#include "gprof-multi/gprof/print/report.h"
#include "gprof-multi/report/diff.h"
#include "gprof-multi/report/formats.h"
#include "gprof-multi/report/head.h"
#include "gprof-multi/report/object_graph.h"
#include "gprof-multi/report/processes.h"
#include "gprof-multi/report/ranks.h"
#include "gprof-multi/report/threads.h"

bool
write_text (FILE *out, const struct subject *subject,
            const struct report_request *request)
{
  const struct profile *profile = &subject->profile;
  if (subject->diff)
    print_diff (out, subject->diff);
  if (request->object_graph)
    print_object_graph (out, profile);
  if (request->object_graph
      && (request->show_threads || request->show_processes))
    putc ('\n', out);
  bool is_whole = request->has_sections && !request->gprof->asked;
  if (is_whole && !profile->is_classic)
    print_head (out, profile);
  if (is_whole && subject->ranks)
    print_ranks (out, profile, subject->ranks);
  if (request->show_processes)
    print_processes (out, profile);
  if (request->show_threads)
    print_threads (out, profile);
  return !request->has_sections
         || (is_whole && (request->show_threads || request->show_processes))
         || print_gprof_report (out, profile, subject->classic,
                                request->gprof);
}

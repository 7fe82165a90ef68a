/* The HTML report: a fixed page, and in it the profile as JSON.  profile.js
   has the types of that JSON, which is no promise to other readers.  */

#include "config.h"
#include "gprof-multi/report/formats.h"
#include "gprof-multi/report/html/changes.h"
#include "gprof-multi/report/html/page.h"
#include "gprof-multi/report/html/rows.h"
#include "gprof-multi/report/html/stacks.h"
#include "gprof-multi/report/ranks.h"

static void
put_functions (struct json *json, const struct profile *profile)
{
  json_open (json, "objects", '[');
  for (size_t i = 0; i < profile->objects.count; i++)
    put_page_object (json, &profile->objects.items[i]);
  json_close (json, ']');
  json_open (json, "functions", '[');
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *function = &profile->functions.items[i];
      put_page_function (json, function,
                         &profile->objects.items[function->object],
                         function->object);
    }
  json_close (json, ']');
}

/* The counted calls as they are when inlined functions are switched off: each
   from the function whose instruction made it.  */
static void
put_real_arcs (struct json *json, const struct profile *profile)
{
  const struct location *locations = profile->locations.items;
  json_open (json, "realArcs", '[');
  for (size_t i = 0; profile->has_inlines && i < profile->sites.count; i++)
    {
      const struct call_site *site = &profile->sites.items[i];
      const struct arc *arc = &profile->arcs.items[site->arc];
      struct arc real
          = { arc->caller, arc->callee, true, .calls = site->calls };
      for (uint32_t at = site->location; at != NO_INDEX;
           at = locations[at].inlined_into)
        real.caller = locations[at].function;
      if (profile->functions.items[arc->callee].has_code)
        put_page_arc (json, &real);
    }
  json_close (json, ']');
}

bool
write_html (FILE *out, const struct subject *subject,
            const struct report_request *request)
{
  const struct profile *profile = &subject->profile;
  struct json json = { .out = out };
  struct page_files files = { 0 };
  fputs (html_before_data, out);
  json_open (&json, NULL, '{');
  json_string (&json, "generator", PACKAGE_STRING);
  json_count_if (&json, "outside", profile->is_narrowed, profile->outside);
  put_page_run (&json, profile);
  put_functions (&json, profile);
  put_page_arcs (&json, profile, NULL);
  put_real_arcs (&json, profile);
  put_stacks (&json, profile, NULL, &files);
  put_code (&json, profile, &files, &request->gprof->source_path,
            request->omits_source);
  /* A narrowed profile lacks the stacks that would give a stretch's totals. */
  if (profile->timeline.events.count && !profile->is_narrowed)
    put_timeline (&json, profile);
  if (subject->ranks)
    put_ranks (&json, "ranks", profile, subject->ranks);
  if (subject->diff)
    put_changes (&json, subject->diff);
  json_close (&json, '}');
  fputs (html_after_data, out);
  return true;
}

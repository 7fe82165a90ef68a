/* The HTML report: a fixed page, and in it the profile as JSON.  profile.js
   has the types of that JSON, which is no promise to other readers.  */

#include "config.h"
#include "gprof-multi/analysis/diff.h"
#include "gprof-multi/report/formats.h"
#include "gprof-multi/report/html/page.h"
#include "gprof-multi/report/json.h"
#include "gprof-multi/report/ranks.h"
#include "gprof-multi/report/trust.h"
#include "gprof-multi/support/escape.h"

#include <inttypes.h>
#include <stdlib.h>

static void
put_printable (struct json *json, const char *key, const char *text)
{
  char *printable = escape_text (text, "");
  json_string (json, key, printable);
  free (printable);
}

/* Calls are strings because JavaScript's numbers have only 53 bits.  */
static void
put_calls (struct json *json, const char *key, bool counted, uint64_t calls)
{
  char digits[sizeof "18446744073709551615"];
  snprintf (digits, sizeof digits, "%" PRIu64, calls);
  json_string (json, key, counted ? digits : NULL);
}

static void
put_objects (struct json *json, const struct profile *profile)
{
  json_open (json, "objects", '[');
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      const struct profile_object *object = &profile->objects.items[i];
      json_open (json, NULL, '{');
      json_string (json, "label", object->label);
      put_printable (json, "path", object->path);
      json_bool (json, "isPseudo", object->is_pseudo);
      json_bool (json, "isFound", object->is_found);
      json_bool (json, "isInstrumented", object->instrumented);
      json_bool (json, "hasLibcalls", object->libcalls);
      json_number (json, "self", object->self_seconds);
      json_number (json, "total", object->total_seconds);
      json_close (json, '}');
    }
  json_close (json, ']');
}

/* Where FUNCTION is declared, or else its address.  */
static char *
place_of (const struct profile *profile, const struct function *function)
{
  const struct profile_object *object
      = &profile->objects.items[function->object];
  struct source_place place = function->declared;
  if (object->is_pseudo)
    return xstrdup ("");
  if (place.file)
    return xasprintf ("%s:%" PRIu32, place.file, place.line);
  return xasprintf ("0x%" PRIx64, function->address);
}

static void
put_functions (struct json *json, const struct profile *profile)
{
  json_open (json, "functions", '[');
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *function = &profile->functions.items[i];
      char *place = place_of (profile, function);
      json_open (json, NULL, '[');
      json_string (json, NULL, function->label);
      put_printable (json, NULL, place);
      put_calls (json, NULL, function->counting != NOT_COUNTED,
                 function->calls);
      json_bool (json, NULL, function->counting == COUNTED_AT_SYMBOL);
      json_count (json, NULL, function->object);
      json_number (json, NULL, function->self_seconds);
      json_number (json, NULL, function->total_seconds);
      json_close (json, ']');
      free (place);
    }
  json_close (json, ']');
}

static void
put_arcs (struct json *json, const struct profile *profile)
{
  json_open (json, "arcs", '[');
  for (size_t i = 0; i < profile->arcs.count; i++)
    {
      const struct arc *arc = &profile->arcs.items[i];
      json_open (json, NULL, '[');
      json_count (json, NULL, arc->caller);
      json_count (json, NULL, arc->callee);
      put_calls (json, NULL, arc->counted, arc->calls);
      json_number (json, NULL, arc->seconds);
      json_close (json, ']');
    }
  json_close (json, ']');
}

/* Nodes and weights are both two indexes and a time.  */
static void
put_triple (struct json *json, uint32_t first, uint32_t second, double seconds)
{
  json_open (json, NULL, '[');
  json_count_if (json, NULL, first != NO_INDEX, first);
  json_count (json, NULL, second);
  json_number (json, NULL, seconds);
  json_close (json, ']');
}

static void
put_stacks (struct json *json, const struct profile *profile)
{
  json_open (json, "nodes", '[');
  for (size_t i = 0; i < profile->nodes.count; i++)
    {
      const struct stack_node *node = &profile->nodes.items[i];
      put_triple (json, node->parent, node->function, node->seconds);
    }
  json_close (json, ']');

  /* A narrowed profile lacks the stacks from which the page would work out a
     thread's totals, and a lone thread has the figures of the run.  */
  bool offers_threads = !profile->is_narrowed && profile->threads.count > 1;
  json_open (json, "weights", '[');
  for (size_t i = 0; offers_threads && i < profile->weights.count; i++)
    {
      const struct thread_weight *weight = &profile->weights.items[i];
      put_triple (json, weight->thread, weight->stack.node, weight->seconds);
    }
  json_close (json, ']');
}

static void
put_side (struct json *json, const char *key, const struct figures *side)
{
  json_open (json, key, '{');
  json_bool (json, "isPresent", side->present);
  put_calls (json, "calls", side->counting != NOT_COUNTED, side->calls);
  json_bool (json, "isAtSymbol", side->counting == COUNTED_AT_SYMBOL);
  json_number (json, "self", side->self_seconds);
  json_number (json, "total", side->total_seconds);
  json_close (json, '}');
}

static void
put_change (struct json *json, const char *key, const struct change *change)
{
  json_open (json, key, '{');
  json_string (json, "label", change->label ? change->label : "");
  put_printable (json, "object", change->object ? change->object : "");
  put_side (json, "before", &change->side[OLD]);
  put_side (json, "after", &change->side[NEW]);
  json_bool (json, "callsCompare", calls_compare (change));
  json_close (json, '}');
}

static void
put_changed (struct json *json, const char *key, const struct change *changes,
             size_t count)
{
  json_open (json, key, '[');
  for (size_t i = 0; i < count; i++)
    if (has_changed (&changes[i]))
      put_change (json, NULL, &changes[i]);
  json_close (json, ']');
}

static void
put_changes (struct json *json, const struct diff *diff)
{
  json_open (json, "diff", '{');
  put_change (json, "whole", &diff->whole);
  put_changed (json, "objects", diff->objects.items, diff->objects.count);
  put_changed (json, "functions", diff->functions.items,
               diff->functions.count);
  json_close (json, '}');
}

/* The page sets out the plain figures in its own way.  */
static void
put_trust (struct json *json, const struct profile *profile,
           const struct summary *summary)
{
  trust_lines lines = { 0 };
  if (!profile->is_classic)
    lines = trust_describe (profile, summary);
  json_open (json, "remarks", '[');
  for (size_t i = 0; i < lines.count; i++)
    if (lines.items[i].kind != TRUST_FIGURE)
      {
        json_open (json, NULL, '{');
        json_string (json, "topic", lines.items[i].topic);
        json_string (json, "text", lines.items[i].text);
        json_bool (json, "isWarning", lines.items[i].kind == TRUST_WARNING);
        json_close (json, '}');
      }
  json_close (json, ']');
  trust_free (&lines);
  char *sources = trust_sources (&profile->quality);
  json_string (json, "sources", sources);
  free (sources);
}

static void
put_about (struct json *json, const struct profile *profile)
{
  struct summary summary = summarize (profile);
  json_string (json, "generator", PACKAGE_STRING);
  json_number (json, "seconds", profile->run_seconds);
  json_count (json, "samples",
              profile->is_classic ? profile->samples : summary.samples);
  json_bool (json, "isClassic", profile->is_classic);
  json_count_if (json, "outside", profile->is_narrowed, profile->outside);
  json_put_run (json, profile, &summary);
  put_trust (json, profile, &summary);
  summary_free (&summary);
}

bool
write_html (FILE *out, const struct subject *subject,
            const struct report_request *request)
{
  const struct profile *profile = &subject->profile;
  (void)request;
  struct json json = { .out = out };
  fputs (html_before_data, out);
  json_open (&json, NULL, '{');
  put_about (&json, profile);
  put_objects (&json, profile);
  put_functions (&json, profile);
  put_arcs (&json, profile);
  put_stacks (&json, profile);
  if (subject->ranks)
    put_ranks (&json, "ranks", profile, subject->ranks);
  if (subject->diff)
    put_changes (&json, subject->diff);
  json_close (&json, '}');
  fputs (html_after_data, out);
  return true;
}

#include "gprof-multi/report/html/rows.h"

#include "gprof-multi/analysis/commands.h"
#include "gprof-multi/report/brief_commands.h"
#include "gprof-multi/report/json.h"
#include "gprof-multi/report/trust.h"
#include "gprof-multi/support/escape.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum
{
  MENU_COLUMNS = 72 /* For a command in the menu of processes.  */
};

void
put_printable (struct json *json, const char *key, const char *text)
{
  char *printable = escape_text (text, "");
  json_string (json, key, printable);
  free (printable);
}

/* Calls are strings because JavaScript's numbers have only 53 bits.  */
void
put_calls (struct json *json, const char *key, bool counted, uint64_t calls)
{
  char digits[sizeof "18446744073709551615"];
  snprintf (digits, sizeof digits, "%" PRIu64, calls);
  json_string (json, key, counted ? digits : NULL);
}

void
put_page_object (struct json *json, const struct profile_object *object)
{
  json_open (json, NULL, '{');
  json_string (json, "label", object->label);
  const char *real = object->real_path ?: object->path;
  bool is_renamed = strcmp (basename (real), basename (object->path)) != 0;
  put_printable (json, "path", real);
  put_printable (json, "realName", is_renamed ? basename (real) : "");
  json_bool (json, "isPseudo", object->is_pseudo);
  json_bool (json, "isNamed", object->is_named);
  json_bool (json, "isFound", object->is_found);
  json_bool (json, "isInstrumented", object->instrumented);
  json_bool (json, "hasLibcalls", object->libcalls);
  json_number (json, "self", object->self_seconds);
  json_number (json, "total", object->total_seconds);
  json_close (json, '}');
}

/* Where FUNCTION is in its source, or else its address.  */
static char *
place_of (const struct function *function, const struct profile_object *object)
{
  struct source_place place
      = function->declared.file ? function->declared : function->first_line;
  if (place.file)
    return xasprintf ("%s:%" PRIu32, place.file, place.line);
  if (object->is_pseudo || object->is_named || !function->has_code)
    return xstrdup ("");
  return xasprintf ("0x%" PRIx64, function->address);
}

void
put_page_function (struct json *json, const struct function *function,
                   const struct profile_object *object, uint32_t object_number)
{
  char *place = place_of (function, object);
  bool is_shortened = strcmp (function->short_label, function->label) != 0;
  json_open (json, NULL, '[');
  json_string (json, NULL, function->short_label);
  json_string (json, NULL, is_shortened ? function->label : NULL);
  put_printable (json, NULL, place);
  put_calls (json, NULL, function->counting != NOT_COUNTED, function->calls);
  json_bool (json, NULL, function->counting == COUNTED_AT_SYMBOL);
  json_bool (json, NULL, function->is_inlined && !function->has_code);
  json_count (json, NULL, object_number);
  json_number (json, NULL, function->self_seconds);
  json_number (json, NULL, function->total_seconds);
  json_close (json, ']');
  free (place);
}

void
put_page_arc (struct json *json, const struct arc *arc)
{
  json_open (json, NULL, '[');
  json_count (json, NULL, arc->caller);
  json_count (json, NULL, arc->callee);
  put_calls (json, NULL, arc->counted, arc->calls);
  json_number (json, NULL, arc->seconds);
  json_close (json, ']');
}

void
put_page_arcs (struct json *json, const struct profile *profile,
               const uint32_t *numbers)
{
  json_open (json, "arcs", '[');
  for (size_t i = 0; i < profile->arcs.count; i++)
    {
      struct arc arc = profile->arcs.items[i];
      arc.caller = number_in_page (numbers, arc.caller);
      arc.callee = number_in_page (numbers, arc.callee);
      put_page_arc (json, &arc);
    }
  json_close (json, ']');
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
put_brief_commands (struct json *json, const struct profile *profile)
{
  size_t count = profile->processes.count;
  const char **commands = xcalloc (count, sizeof *commands);
  for (size_t i = 0; i < count; i++)
    commands[i] = title_or_command (&profile->processes.items[i]);
  string_list briefs = brief_commands (commands, count, MENU_COLUMNS);
  json_open (json, "briefCommands", '[');
  for (size_t i = 0; i < count; i++)
    json_string (json, NULL, briefs.items[i]);
  json_close (json, ']');
  string_list_free (&briefs);
  free (commands);
}

void
put_page_run (struct json *json, const struct profile *profile)
{
  struct summary summary = summarize (profile);
  json_open (json, "run", '{');
  json_number (json, "seconds", profile->run_seconds);
  json_count (json, "samples",
              profile->is_classic ? profile->samples : summary.samples);
  json_bool (json, "isClassic", profile->is_classic);
  char *started = profile->start_ns ? trust_time_of_day (profile, 0) : NULL;
  json_string (json, "started", started);
  free (started);
  json_put_run (json, profile, &summary);
  put_brief_commands (json, profile);
  put_trust (json, profile, &summary);
  json_close (json, '}');
  summary_free (&summary);
}

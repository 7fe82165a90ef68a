#include "gprof-multi/report/formats.h"
#include "gprof-multi/gprof/export.h"

#include <stdlib.h>
#include <strings.h>

bool
write_gmon (FILE *out, const struct subject *subject,
            const struct report_request *request)
{
  return export_classic (out, &subject->profile, request->names_objects);
}

const struct format formats[]
    = { { "text", "time by object, flat profile and call graph (the default)",
          write_text, .shows_diff = true },
        { "html", "one page with a flame graph, for a browser", write_html,
          .wants_weights = true, .wants_lines = true, .wants_events = true,
          .shows_inlines = true, .sources = SOURCES_ALL, .shows_diff = true },
        { "json", "all figures, for programs", write_json,
          .sources = SOURCES_ALL, .shows_diff = true },
        { "folded", "one line a stack, for flame graphs", write_folded,
          .wants_weights = false },
        { "callgrind", "for KCachegrind and callgrind_annotate",
          write_callgrind, .wants_lines = true, .sources = SOURCES_ALL },
        { "pprof", "for go tool pprof", write_pprof, .sources = SOURCES_ALL,
          .is_binary = true, .wants_lines = true, .shows_inlines = true,
          .wants_weights = true },
        { "dot", "the call graph, for Graphviz", write_dot,
          .wants_weights = false },
        { "gmon", "one object as a classic file, for stock gprof", write_gmon,
          .is_binary = true },
        { "pack", "one small profile with its own names and lines", write_pack,
          .is_binary = true, .wants_lines = true },
        { 0 } };

const struct format *
format_named (const char *name)
{
  for (const struct format *format = formats; format->name; format++)
    if (!strcasecmp (name, format->name))
      return format;

  char *known = xstrdup (formats[0].name);
  for (const struct format *format = formats + 1; format->name; format++)
    {
      char *longer = xasprintf ("%s, %s", known, format->name);
      free (known);
      known = longer;
    }
  fail ("--format: '%s' is none of %s", name, known);
  free (known);
  return NULL;
}

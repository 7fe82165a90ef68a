/* Graphviz's language: the call graph with a cluster for each object, or the
   graph of objects.  */

#include "gprof-multi/analysis/object_graph.h"
#include "gprof-multi/analysis/prune.h"
#include "gprof-multi/report/formats.h"
#include "gprof-multi/support/escape.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum
{
  /* Graphviz refuses very long strings, and C++ has such names.  */
  LONGEST_NAME = 400,
  NAME_LINE = 50
};

/* Write NAME as part of a quoted label.  */
static void
print_name (FILE *out, const char *name)
{
  char *printable = escape_text (name, "");
  size_t characters = 0, column = 0;
  const char *at = printable;
  for (; *at; at++)
    {
      bool starts_character = (*at & 0xc0) != 0x80;
      if (starts_character && ++characters > LONGEST_NAME)
        break;
      column += starts_character;
      if (*at == '"' || *at == '\\')
        putc ('\\', out);
      if (*at == ' ' && column > NAME_LINE)
        {
          fputs ("\\n", out);
          column = 0;
        }
      else
        putc (*at, out);
      if (*at == '&')
        fputs ("amp;", out);
    }
  if (*at)
    fputs ("...", out);
  free (printable);
}

static double
share (const struct profile *profile, double seconds)
{
  return profile->run_seconds > 0 ? seconds / profile->run_seconds : 0;
}

/* Go on with a node's label, after its name.  */
static void
print_times (FILE *out, const struct profile *profile, double self,
             double total)
{
  if (profile->run_seconds > 0)
    fprintf (out, "\\ntotal %.3f s (%.1f%%)\\nself %.3f s (%.1f%%)", total,
             100 * share (profile, total), self, 100 * share (profile, self));
}

/* End a node's label.  The more self time, the deeper its colour.  */
static void
end_node (FILE *out, const struct profile *profile, double self)
{
  fprintf (out, "\", fillcolor=\"0.06 %.3f 1\"];\n",
           0.75 * share (profile, self));
}

static void
print_count (FILE *out, uint64_t calls)
{
  fprintf (out, "%" PRIu64 " call%s", calls, calls == 1 ? "" : "s");
}

/* The nodes' names start with KIND.  */
static void
print_edge (FILE *out, const struct profile *profile, char kind,
            const struct object_arc *arc)
{
  fprintf (out, "  %c%" PRIu32 " -> %c%" PRIu32 " [label=\" ", kind,
           arc->caller, kind, arc->callee);
  if (profile->run_seconds > 0)
    fprintf (out, "%.3f s%s", arc->seconds, arc->counted ? "\\n " : "");
  if (arc->counted)
    {
      fputs (arc->uncounted ? "over " : "", out);
      print_count (out, arc->calls);
    }
  fprintf (out, "\", penwidth=%.2f%s];\n",
           1 + 3 * share (profile, arc->seconds),
           arc->counted ? "" : ", style=dashed");
}

/* A new string with the label of FUNCTION, less its object's.  */
static char *
name_in_cluster (const struct profile *profile,
                 const struct function *function)
{
  char *name = xstrdup (function->label);
  char *object
      = xasprintf ("@%s", profile->objects.items[function->object].label);
  char *at = strstr (name, object);
  if (at)
    memmove (at, at + strlen (object), strlen (at + strlen (object)) + 1);
  free (object);
  return name;
}

static void
print_function (FILE *out, const struct profile *profile, uint32_t index)
{
  const struct function *function = &profile->functions.items[index];
  fprintf (out, "    f%" PRIu32 " [label=\"", index);
  char *name = name_in_cluster (profile, function);
  print_name (out, name);
  free (name);
  print_times (out, profile, function->self_seconds, function->total_seconds);
  if (function->counting != NOT_COUNTED)
    {
      fputs ("\\n", out);
      print_count (out, function->calls);
      if (function->counting == COUNTED_AT_SYMBOL)
        fputs (" by its symbol", out);
    }
  end_node (out, profile, function->self_seconds);
}

static void
print_cluster (FILE *out, const struct profile *profile, uint32_t object,
               const bool *drawn)
{
  bool begun = false;
  for (uint32_t i = 0; i < profile->functions.count; i++)
    {
      if (!drawn[i] || profile->functions.items[i].object != object)
        continue;
      if (!begun)
        {
          fprintf (out, "  subgraph cluster_%" PRIu32 " {\n    label=\"",
                   object);
          print_name (out, profile->objects.items[object].label);
          fputs ("\";\n    style=\"rounded,filled\"; color=gray70; "
                 "fillcolor=gray95; labeljust=l;\n",
                 out);
        }
      begun = true;
      print_function (out, profile, i);
    }
  if (begun)
    fputs ("  }\n", out);
}

/* Return how many functions are left out.  */
static size_t
print_call_graph (FILE *out, const struct profile *profile, double threshold)
{
  bool *drawn = large_functions (profile, threshold);
  for (uint32_t i = 0; i < profile->objects.count; i++)
    print_cluster (out, profile, i, drawn);
  for (size_t i = 0; i < profile->arcs.count; i++)
    {
      const struct arc *arc = &profile->arcs.items[i];
      if (drawn[arc->caller] && drawn[arc->callee])
        print_edge (out, profile, 'f',
                    &(struct object_arc){ arc->caller, arc->callee,
                                          arc->counted, !arc->counted,
                                          arc->calls, arc->seconds });
    }
  size_t left_out = 0;
  for (size_t i = 0; i < profile->functions.count; i++)
    left_out += !drawn[i] && !is_outside (profile, i);
  free (drawn);
  return left_out;
}

static void
print_objects (FILE *out, const struct profile *profile)
{
  object_graph graph = object_graph_of (profile);
  bool *used = xcalloc (profile->objects.count, sizeof *used);
  for (size_t i = 0; i < profile->functions.count; i++)
    used[profile->functions.items[i].object] = true;
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      const struct profile_object *object = &profile->objects.items[i];
      if (!used[i])
        continue;
      fprintf (out, "  o%zu [label=\"", i);
      print_name (out, object->label);
      if (i != outside_object (profile))
        print_times (out, profile, object->self_seconds,
                     object->total_seconds);
      end_node (out, profile, object->self_seconds);
    }
  for (size_t i = 0; i < graph.count; i++)
    print_edge (out, profile, 'o', &graph.items[i]);
  free (used);
  free (graph.items);
}

bool
write_dot (FILE *out, const struct subject *subject,
           const struct report_request *request)
{
  const struct profile *profile = &subject->profile;
  /* The older way of ranking nodes fails on some graphs with clusters.  */
  fputs ("digraph profile {\n"
         "  graph [fontname=Helvetica, newrank=true, ranksep=0.3];\n"
         "  node [fontname=Helvetica, fontsize=11, shape=box, style=filled];\n"
         "  edge [fontname=Helvetica, fontsize=10, color=gray35];\n",
         out);
  size_t left_out = 0;
  if (request->object_graph)
    print_objects (out, profile);
  else
    left_out = print_call_graph (out, profile, request->dot_threshold);
  fprintf (out, "  label=\"%.3f s in all.  %s", profile->seconds,
           profile->is_classic ? "Totals are estimated from call counts."
                               : "Dashed calls were sampled, not counted.");
  if (left_out)
    fprintf (out, "\\nFunctions under %g%% left out: %zu.",
             request->dot_threshold, left_out);
  fputs ("\";\n}\n", out);
  return true;
}

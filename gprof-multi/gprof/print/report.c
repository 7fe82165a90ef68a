#include "gprof-multi/gprof/print/report.h"

#include "gprof-multi/gprof/build.h"
#include "gprof-multi/gprof/print/sections.h"

#include <inttypes.h>

#define RULE "-----------------------------------------------\n"

static const struct layout usual_layout = {
  .graph_heading = "index % time    self  children    called     name\n",
  .rule = RULE,
  .children_width = 7,
  .percent_width = 6,
  .percent_decimals = 2,
  .has_titles = true,
};

static const struct layout bsd_layout = {
  .graph_heading
  = "                                  called/total       parents \n"
    "index  %time    self descendants  called+self    name    \tindex\n"
    "                                  called/total       children\n\n",
  .rule = "\n" RULE "\n",
  .children_width = 11,
  .percent_width = 5,
  .percent_decimals = 1,
  .fixed_prefix = 'm',
  .has_fixed_cells = true,
};

static const struct section
{
  section_printer *print;
  const struct layout *only_in;
  unsigned part;
  bool follows_directly; /* With no form feed before it.  */
} sections[] = {
  { print_file_info, NULL, PART_FILE_INFO, false },
  { print_flat, &usual_layout, PART_FLAT, false },
  { print_graph, NULL, PART_GRAPH, false },
  { print_flat, &bsd_layout, PART_FLAT, false },
  { print_index, NULL, PART_GRAPH, false },
  { print_counts, NULL, PART_COUNTS, false },
  { print_source, NULL, PART_SOURCE, false },
  { print_function_order, NULL, PART_FUNCTION_ORDER, true },
  { print_file_order, NULL, PART_FILE_ORDER, true },
};

static unsigned
default_parts (const struct graph *graph)
{
  unsigned parts = (graph->has_samples ? PART_FLAT : 0)
                   | (graph->has_arcs ? PART_GRAPH : 0);
  return (parts ? parts : PART_COUNTS) & ~graph->options->refused;
}

/* Only a classic profile can lack the data for a section.  */
static bool
check_data (const struct graph *graph, unsigned parts)
{
  if (!graph->classic)
    return true;
  const char *name = graph->classic->files.items->name;
  const char *advice = "compile the program with -pg, as well as link it so";
  if ((parts & PART_FLAT) && !graph->has_samples)
    return fail ("%s: has no histogram, so no flat profile; try -q or -C",
                 name);
  if ((parts & PART_GRAPH) && !graph->has_arcs)
    return fail ("%s: is missing call-graph data; %s", name, advice);
  if (!graph->has_arcs && !graph->options->asked && !graph->options->compat)
    warning ("%s: has no counted calls; %s", name, advice);
  return true;
}

static bool
print_sections (FILE *out, const struct graph *graph)
{
  const struct gprof_options *options = graph->options;
  unsigned parts = options->asked ? options->asked : default_parts (graph);
  if (!check_data (graph, parts))
    return false;
  /* Samples come faster than gprof's, and short runs are worth reading.  */
  bool is_fine = graph->is_measured && graph->profile->run_seconds < 100;
  struct printer to = { out, graph, options,
                        options->traditional ? &bsd_layout : &usual_layout,
                        is_fine ? 3 : 2 };
  bool is_first = true;
  for (const struct section *it = sections;
       it < sections + COUNT_OF (sections); it++)
    {
      if (!(parts & it->part) || (it->only_in && it->only_in != to.layout))
        continue;
      if (!is_first && !it->follows_directly)
        fputs ("\f\n", out);
      is_first = false;
      if (!it->print (&to))
        return false;
    }
  return true;
}

bool
print_gprof_report (FILE *out, const struct profile *profile,
                    const struct classic_data *classic,
                    const struct gprof_options *options)
{
  struct graph graph;
  bool ok = graph_build (&graph, profile, classic, options);
  if (ok && options->debug)
    warning ("the graph has %" PRIu32 " rows, %zu arcs and %zu cycles",
             graph.first_cycle, graph.edges.count,
             graph.rows.count - graph.first_cycle);
  ok = ok && print_sections (out, &graph);
  graph_free (&graph);
  return ok;
}

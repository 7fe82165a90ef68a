/* The steps that make a graph, for the files of this folder.  */

#ifndef GPROF_MULTI_GPROF_STEPS_H
#define GPROF_MULTI_GPROF_STEPS_H

#include "gprof-multi/gprof/graph.h"

/* Rows and edges from the functions of a profile, or from classic files by
   gprof's rules.  Both apply the filters.  False after a message.  */
void graph_from_profile (struct graph *graph);
bool graph_from_classic (struct graph *graph);

/* Add rows for source lines, and move samples to them; LINES finds them
   again.  Then, once there are edges, divide their calls by line.  EDGE_OF
   has the edge of each of the profile's arcs.  */
void graph_add_line_rows (struct graph *graph, struct map *lines);
void graph_add_edge_lines (struct graph *graph, struct map *lines,
                           const uint32_t *edge_of);

/* Mark the rows that the symspecs name.  */
void graph_apply_filters (struct graph *graph);
bool graph_keeps_arc (const struct graph *graph, uint32_t caller,
                      uint32_t callee);

void graph_find_cycles (struct graph *graph);

/* Decide what is shown, and each row's weight.  */
void graph_weigh (struct graph *graph);

/* Give times to edges, children and cycles: by call count, or from stacks. */
void graph_estimate (struct graph *graph);
void graph_measure (struct graph *graph);

/* Number the rows, and sort every list for printing.  */
void graph_order (struct graph *graph);

#endif

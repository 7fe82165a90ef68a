/* -r and -R: an order for the linker in which functions that call each other
   most lie together.  */

#ifndef GPROF_MULTI_GPROF_LINK_ORDER_H
#define GPROF_MULTI_GPROF_LINK_ORDER_H

#include "gprof-multi/gprof/graph.h"
#include "gprof-multi/object/nm_table.h"

/* Rows, object by object: chains of callers and callees, the busiest first;
   then what else ran; then the rest.  The caller frees the items.  */
index_list order_functions (const struct graph *graph);

/* For each file in MAP one of its symbols, in the order of the files' first
   functions.  The caller frees the items.  */
index_list order_files (const struct graph *graph, const struct nm_table *map);

#endif

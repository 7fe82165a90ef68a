/* The graph of objects: which calls which, how often and for how long.  */

#ifndef GPROF_MULTI_OBJECT_GRAPH_H
#define GPROF_MULTI_OBJECT_GRAPH_H

#include "gprof-multi/model/profile.h"

/* All calls from one object's functions to another's.  */
struct object_arc
{
  uint32_t caller;
  uint32_t callee;
  bool counted;   /* Some of the calls are in CALLS.  */
  bool uncounted; /* Some were only seen in stacks.  */
  uint64_t calls;
  double seconds; /* Of the stacks that hold the pair, each taken once.  */
};

/* By time, then by calls, largest first.  Free ITEMS.  */
typedef VECTOR (struct object_arc) object_graph;

object_graph object_graph_of (const struct profile *profile);

#endif

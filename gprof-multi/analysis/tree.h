/* Going through a tree of stacks, of any depth, without recursion.  */

#ifndef GPROF_MULTI_TREE_H
#define GPROF_MULTI_TREE_H

#include "gprof-multi/model/profile.h"

typedef void node_visitor (void *context, uint32_t node);

/* Call ENTER for each of the COUNT NODES before its children, and LEAVE after
   them.  */
void tree_walk (const struct stack_node *nodes, size_t count,
                node_visitor *enter, node_visitor *leave, void *context);

/* A new array with the seconds in and under each node.  */
double *tree_seconds (const struct stack_node *nodes, size_t count);

/* Each node has one of KEYS, which is below KEY_COUNT or is NO_INDEX.  Return
   tree_seconds, but with 0 where a node has no key or an ancestor has the
   same.  A sum by key then takes each stack once.  */
double *outermost_seconds (const struct stack_node *nodes, size_t count,
                           const uint32_t *keys, size_t key_count);

/* The same, with the nodes' functions for keys.  */
double *outermost_function_seconds (const struct stack_node *nodes,
                                    size_t count, size_t function_count);

#endif

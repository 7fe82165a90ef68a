/* Sums over a tree of stacks, of any depth.  All figures that take a stack
   once, however often it holds a function, an arc or a line, come from the one
   walk here.  */

#ifndef GPROF_MULTI_ANALYSIS_TREE_H
#define GPROF_MULTI_ANALYSIS_TREE_H

#include "gprof-multi/model/profile.h"

/* A new array with the seconds in and under each node.  */
double *tree_seconds (const stack_tree *tree);

/* KEYS has one key for each node: below KEY_COUNT, or NO_INDEX.  Return
   tree_seconds, but with 0 where a node has no key or an ancestor has its key.
 */
double *outermost_seconds (const stack_tree *tree, const uint32_t *keys,
                           size_t key_count);

/* A new array with, for each key, the seconds of the stacks that hold it.  */
double *seconds_by_key (const stack_tree *tree, const uint32_t *keys,
                        size_t key_count);

/* A new array with, for each node, the seconds of the stacks that end in it or
   in a node of the same key under it.  */
double *self_seconds_under (const stack_tree *tree, const uint32_t *keys,
                            size_t key_count);

/* A new array with the function of each node, to serve as its key.  */
uint32_t *function_keys (const stack_tree *tree);

#endif

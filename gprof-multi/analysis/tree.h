/* Sums over a tree of stacks, of any depth.  All figures that take a stack
   once, however often it holds a function, an arc or a line, come from the one
   walk here.  */

#ifndef GPROF_MULTI_ANALYSIS_TREE_H
#define GPROF_MULTI_ANALYSIS_TREE_H

#include "gprof-multi/model/profile.h"

/* KEYS has one key for each node of TREE: below KEY_COUNT, or NO_INDEX. Return
   a new array with each node's nearest ancestor of the same key, or NO_INDEX.
 */
uint32_t *nearest_repeats (const stack_tree *tree, const uint32_t *keys,
                           size_t key_count);

/* A new array with the seconds in and under each node.  */
double *tree_seconds (const stack_tree *tree);

/* The same, but with 0 where a node has no key or an ancestor has its key.  */
double *outermost_seconds (const stack_tree *tree, const uint32_t *keys,
                           size_t key_count);

/* A new array with, for each key, the seconds of the stacks that hold it.  */
double *seconds_by_key (const stack_tree *tree, const uint32_t *keys,
                        size_t key_count);

/* A new array with the function of each node, to serve as its key.  */
uint32_t *function_keys (const stack_tree *tree);

#endif

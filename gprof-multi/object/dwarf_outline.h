/* The shape of a unit: where its functions lie, which scope holds each entry,
   and which calls are inlined where.  A unit is outlined when it is first
   asked about, and a function's inlined calls when that function is.  */

#ifndef GPROF_MULTI_DWARF_OUTLINE_H
#define GPROF_MULTI_DWARF_OUTLINE_H

#include "gprof-multi/object/dwarf.h"

const struct unit_outline *outline_of (struct dwarf_unit *unit);

/* Read the namespace, class or function that holds the entry at OFFSET of
   UNIT.  False if there is none.  */
bool read_scope_of (struct dwarf_unit *unit, uint64_t offset,
                    struct dwarf_entry *scope);

/* The column of the nameless TYPE if another one of UNIT shares its line, as
   the closures of two lambdas may; else 0.  */
uint32_t telling_column (struct dwarf_unit *unit,
                         const struct dwarf_entry *type);

struct inlined_call
{
  uint64_t offset; /* Of its entry.  */
  uint32_t caller; /* An earlier call, or NO_INDEX for the function.  */
};

struct inline_tree
{
  VECTOR (struct inlined_call) calls;
  span_list spans; /* To the index of the innermost call.  */
};

/* The calls that are inlined into the function at OFFSET of UNIT.  */
struct inline_tree inline_tree_read (struct dwarf_unit *unit, uint64_t offset);
void inline_tree_free (struct inline_tree *tree);

#endif

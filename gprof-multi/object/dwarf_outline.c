#include "gprof-multi/object/dwarf_outline.h"

#include "gprof-multi/object/dwarf_ranges.h"

#include <stdlib.h>

/* What stands for an entry that is no scope, or whose calls are not wanted. */
#define NO_SCOPE UINT64_MAX
#define PASSED_OVER (NO_INDEX - 1)

static bool
is_scope (uint64_t tag)
{
  return tag == TAG_NAMESPACE || tag == TAG_CLASS || tag == TAG_STRUCTURE
         || tag == TAG_UNION || tag == TAG_SUBPROGRAM;
}

static uint32_t
number_in (const struct dwarf_entry *entry, enum dwarf_attribute attribute)
{
  struct dwarf_value value = entry->values[attribute];
  return value.meaning == VALUE_NUMBER ? (uint32_t)value.number : 0;
}

static void
add_nameless_type (struct unit_outline *outline,
                   const struct dwarf_entry *type)
{
  uint32_t file = number_in (type, ATTR_DECL_FILE);
  uint32_t line = number_in (type, ATTR_DECL_LINE);
  uint32_t column = number_in (type, ATTR_DECL_COLUMN);
  if (column != NO_INDEX
      && map_intern (&outline->first_columns, file, line, column) != column)
    map_intern (&outline->other_columns, file, line, column);
}

const struct unit_outline *
outline_of (struct dwarf_unit *unit)
{
  struct unit_outline *outline = &unit->outline;
  if (outline->is_read)
    return outline;
  outline->is_read = true;
  VECTOR (uint64_t) parents = { 0 };
  struct cursor in = unit->entries;
  for (struct dwarf_entry entry; dwarf_next_entry (unit, &in, &entry);)
    {
      if (entry.tag == TAG_SUBPROGRAM)
        dwarf_add_ranges (unit, &entry, entry.offset, &outline->functions);
      if (entry.tag == TAG_STRUCTURE
          && entry.values[ATTR_NAME].meaning == VALUE_ABSENT)
        add_nameless_type (outline, &entry);
      if (entry.has_children)
        *VECTOR_ADD (&parents)
            = is_scope (entry.tag) ? entry.offset : NO_SCOPE;
      else if (entry.tag == TAG_NONE && parents.count)
        {
          uint64_t scope = parents.items[--parents.count];
          if (scope != NO_SCOPE)
            spans_add (&outline->scopes, scope + 1, entry.offset, scope);
        }
    }
  free (parents.items);
  spans_finish (&outline->functions);
  spans_finish (&outline->scopes);
  return outline;
}

bool
read_scope_of (struct dwarf_unit *unit, uint64_t offset,
               struct dwarf_entry *scope)
{
  const struct span *span = spans_find (&outline_of (unit)->scopes, offset);
  if (!span)
    return false;
  struct cursor in = dwarf_entries_from (unit, span->value);
  return dwarf_next_entry (unit, &in, scope);
}

uint32_t
telling_column (struct dwarf_unit *unit, const struct dwarf_entry *type)
{
  return map_find (&outline_of (unit)->other_columns,
                   number_in (type, ATTR_DECL_FILE),
                   number_in (type, ATTR_DECL_LINE))
                 == NO_INDEX
             ? 0
             : number_in (type, ATTR_DECL_COLUMN);
}

/* Take in ENTRY, which lies in the call CALLER, and return the call in which
   its children lie.  A nested function has a tree of its own.  */
static uint32_t
add_entry (struct inline_tree *tree, const struct dwarf_unit *unit,
           const struct dwarf_entry *entry, uint32_t caller)
{
  if (caller == PASSED_OVER || entry->tag == TAG_SUBPROGRAM)
    return PASSED_OVER;
  if (entry->tag != TAG_INLINED_SUBROUTINE)
    return caller;
  dwarf_add_ranges (unit, entry, tree->calls.count, &tree->spans);
  *VECTOR_ADD (&tree->calls) = (struct inlined_call){ entry->offset, caller };
  return tree->calls.count - 1;
}

struct inline_tree
inline_tree_read (struct dwarf_unit *unit, uint64_t offset)
{
  struct inline_tree tree = { 0 };
  VECTOR (uint32_t) callers = { 0 };
  struct cursor in = dwarf_entries_from (unit, offset);
  struct dwarf_entry entry;
  if (dwarf_next_entry (unit, &in, &entry) && entry.has_children)
    *VECTOR_ADD (&callers) = NO_INDEX;
  while (callers.count && dwarf_spend (unit->dwarf, 1)
         && dwarf_next_entry (unit, &in, &entry))
    {
      uint32_t call
          = add_entry (&tree, unit, &entry, callers.items[callers.count - 1]);
      if (entry.has_children)
        *VECTOR_ADD (&callers) = call;
      else if (entry.tag == TAG_NONE)
        callers.count--;
    }
  free (callers.items);
  /* A callee's range may span several adjacent ones of its caller.  */
  spans_finish_by_value (&tree.spans);
  return tree;
}

void
inline_tree_free (struct inline_tree *tree)
{
  free (tree->calls.items);
  free (tree->spans.items);
}

#include "gprof-multi/object/dwarf_function.h"

#include "gprof-multi/object/dwarf_outline.h"
#include "gprof-multi/support/prefix.h"

#include <inttypes.h>
#include <stdlib.h>

/* Real files stay far below these; damage can make loops.  */
enum
{
  MAX_ORIGINS = 16,
  MAX_SCOPES = 32,
  MAX_PART_SIZE = 16384
};

void
dwarf_function_read (struct dwarf_function *function, struct dwarf_unit *unit,
                     uint64_t offset)
{
  struct dwarf_value next = { VALUE_REFERENCE, { offset } };
  struct dwarf_entry entry;
  *function = (struct dwarf_function){ .unit = unit, .offset = offset };
  for (int depth = 0;
       depth < MAX_ORIGINS && (unit = dwarf_follow (unit, next, &entry));
       depth++)
    {
      for (int i = 0; i < ATTR_COUNT; i++)
        if (function->attributes[i].value.meaning == VALUE_ABSENT)
          function->attributes[i]
              = (struct inherited){ unit, entry.values[i] };
      function->unit = unit;
      function->offset = entry.offset;
      next = entry.values[ATTR_ORIGIN];
    }
}

const char *
dwarf_function_text (const struct dwarf_function *function,
                     enum dwarf_attribute attribute)
{
  const struct inherited *text = &function->attributes[attribute];
  return dwarf_string (text->unit, text->value);
}

void
dwarf_function_adopt_place (struct dwarf_function *function)
{
  struct dwarf_entry type;
  if (function->attributes[ATTR_DECL_LINE].value.meaning != VALUE_ABSENT)
    return;
  const char *name = dwarf_function_text (function, ATTR_NAME);
  if (name && past_prefix (name, "operator()")
      && read_scope_of (function->unit, function->offset, &type))
    dwarf_function_read (function, function->unit, type.offset);
}

/* The name of MEMBER within SCOPE of UNIT, which has none of its own.  It
   follows the demangler's words.  */
static char *
in_nameless_scope (struct dwarf_unit *unit, const struct dwarf_entry *scope,
                   const char *member)
{
  if (scope->tag == TAG_NAMESPACE)
    return xasprintf ("(anonymous namespace)::%s", member);
  const char *kind
      = past_prefix (member, "operator()") ? "lambda" : "unnamed type";
  uint32_t column = telling_column (unit, scope);
  return column ? xasprintf ("{%s in column %" PRIu32 "}::%s", kind, column,
                             member)
                : xasprintf ("{%s}::%s", kind, member);
}

char *
dwarf_qualified_name (const struct dwarf_function *function)
{
  const char *own = dwarf_function_text (function, ATTR_NAME);
  if (!own)
    return NULL;
  char *name = xasprintf ("%.*s", MAX_PART_SIZE, own);
  struct dwarf_function inner = *function;
  struct dwarf_entry scope;
  for (int depth = 0; depth < MAX_SCOPES
                      && dwarf_spend (inner.unit->dwarf, strlen (name) / 16)
                      && read_scope_of (inner.unit, inner.offset, &scope);
       depth++)
    {
      /* A nested function of C or Fortran goes by its own name.  */
      if (!depth && scope.tag == TAG_SUBPROGRAM)
        break;
      struct dwarf_unit *unit = inner.unit;
      dwarf_function_read (&inner, unit, scope.offset);
      const char *part = dwarf_function_text (&inner, ATTR_NAME);
      char *longer = part ? xasprintf ("%.*s::%s", MAX_PART_SIZE, part, name)
                          : in_nameless_scope (unit, &scope, name);
      free (name);
      name = longer;
    }
  return name;
}

/* What DWARF says about one function.  Its entry leaves most of that to the
   entries that it derives from: the abstract function, then the declaration.
 */

#ifndef GPROF_MULTI_DWARF_FUNCTION_H
#define GPROF_MULTI_DWARF_FUNCTION_H

#include "gprof-multi/object/dwarf.h"

/* A value, and the unit in whose terms it is given.  */
struct inherited
{
  const struct dwarf_unit *unit;
  struct dwarf_value value;
};

struct dwarf_function
{
  struct inherited attributes[ATTR_COUNT];
  struct dwarf_unit *unit; /* Where the last of those entries is.  */
  uint64_t offset;
};

/* Describe the function or the inlined call at OFFSET of UNIT.  */
void dwarf_function_read (struct dwarf_function *function,
                          struct dwarf_unit *unit, uint64_t offset);

/* gcc gives a lambda no place of its own, only its closure type.  If FUNCTION
   is such a one, describe that type in its stead.  */
void dwarf_function_adopt_place (struct dwarf_function *function);

/* The string that is FUNCTION's ATTRIBUTE, or NULL.  */
const char *dwarf_function_text (const struct dwarf_function *function,
                                 enum dwarf_attribute attribute);

/* FUNCTION's name after those of its namespaces and classes, as a new string,
   or NULL.  gcc gives no mangled name to what has internal linkage.  */
char *dwarf_qualified_name (const struct dwarf_function *function);

#endif

/* Where an object's functions lie and what each is called, from its symbols,
   its unwind ranges and its PLT.  */

#ifndef GPROF_MULTI_FUNCTIONS_H
#define GPROF_MULTI_FUNCTIONS_H

#include "gprof-multi/object/code.h"
#include "gprof-multi/object/elf_file.h"
#include "gprof-multi/object/nm_table.h"
#include "gprof-multi/object/spans.h"
#include "gprof-multi/support/map.h"

struct function_table
{
  VECTOR (struct code_function) functions; /* By address.  */
  span_list spans;                         /* To indices of FUNCTIONS.  */
  string_list made_names;
  struct map rust_stems; /* See function_table_has_namesake.  */
};

/* Fill the zeroed TABLE.  DEBUG is FILE's debug file, or NULL.  LISTED,
   unless NULL, takes the place of the symbols of both.  */
void function_table_read (struct function_table *table, struct elf_file *file,
                          struct elf_file *debug,
                          const struct nm_table *listed);

/* The function that holds ADDRESS, or NULL.  */
const struct code_function *
function_table_find (const struct function_table *table, uint64_t address);

/* Whether another function's symbol differs from SYMBOL, which is one of
   TABLE's, only in Rust's hash.  */
bool function_table_has_namesake (struct function_table *table,
                                  const char *symbol);

void function_table_free (struct function_table *table);

#endif

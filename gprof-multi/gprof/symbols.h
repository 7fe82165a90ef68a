/* The symbols that gprof takes for functions, by its own rules.  */

#ifndef GPROF_MULTI_GPROF_SYMBOLS_H
#define GPROF_MULTI_GPROF_SYMBOLS_H

#include "gprof-multi/gprof/options.h"
#include "gprof-multi/object/nm_table.h"

typedef VECTOR (struct raw_symbol) symbol_list;

/* One for each address, in order: from TABLE if it has any, else from OBJECT.
   The caller frees the items.  */
symbol_list gprof_symbols (struct object *object, const struct nm_table *table,
                           const struct gprof_options *options);

#endif

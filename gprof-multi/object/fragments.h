/* A compiler or a binary optimizer moves parts of a function elsewhere, as
   NAME.cold or NAME.__part.3.  This finds the function of such a fragment,
   though several static ones may be called NAME.  */

#ifndef GPROF_MULTI_FRAGMENTS_H
#define GPROF_MULTI_FRAGMENTS_H

#include "gprof-multi/object/spans.h"
#include "gprof-multi/object/symbols.h"

/* Add to OWNERS, for each fragment in TABLE, a span over its first byte whose
   value is where its function starts.  UNWOUND holds the unwind ranges in the
   order of the file.  */
void find_fragment_owners (const struct symbol_table *table,
                           const span_list *unwound, span_list *owners);

#endif

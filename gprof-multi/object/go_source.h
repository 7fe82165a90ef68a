/* Source lines from Go's table of functions, which stripping leaves in
   place.  */

#ifndef GPROF_MULTI_GO_SOURCE_H
#define GPROF_MULTI_GO_SOURCE_H

#include "gprof-multi/object/code.h"
#include "unwind/go_table.h"

/* These answer as their namesakes in object.h do.  A zeroed TABLE is empty. */
bool go_line_at (const struct go_table *table, uint64_t address,
                 struct source_place *place);
bool go_declaration (const struct go_table *table, uint64_t start,
                     struct source_place *place);

#endif

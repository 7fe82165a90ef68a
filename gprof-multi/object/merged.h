/* With --icf a linker keeps one copy of functions that have the same code.
   Their symbols then share an address, as the aliases of one function do, and
   only the names tell the two cases apart.  */

#ifndef GPROF_MULTI_MERGED_H
#define GPROF_MULTI_MERGED_H

#include "gprof-multi/object/elf_file.h"

/* Whether FILE comes from gold, lld or mold.  GNU ld merges nothing.  */
bool linker_can_merge (const struct elf_file *file);

/* Whether symbols A and B, at one address, seem to name one function.  */
bool are_aliases (const char *a, const char *b, bool either_is_weak);

#endif

/* With -gsplit-dwarf an object keeps only a skeleton of each unit, with its
   addresses and lines.  The entries stay in a .dwo file.  */

#ifndef GPROF_MULTI_DWARF_SPLIT_H
#define GPROF_MULTI_DWARF_SPLIT_H

#include "gprof-multi/object/code.h"
#include "gprof-multi/object/dwarf.h"

/* The unit that SKELETON stands for.  NULL if it is no skeleton, or after a
   warning.  */
struct dwarf_unit *split_unit_open (const struct dwarf_unit *skeleton,
                                    const struct search_path *search);

void split_unit_close (struct dwarf_unit *unit);

#endif

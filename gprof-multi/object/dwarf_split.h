/* With -gsplit-dwarf an object keeps only a skeleton of each unit, with its
   addresses and lines.  The entries stay in a .dwo file, or in a .dwp
   package of many.  */

#ifndef GPROF_MULTI_DWARF_SPLIT_H
#define GPROF_MULTI_DWARF_SPLIT_H

#include "gprof-multi/object/code.h"
#include "gprof-multi/object/dwarf.h"

/* Where the split units of one object are sought.  */
struct split_finder
{
  const char *run_path; /* Where the object was when it ran.  */
  struct search_path search;
  bool sought_package;
  struct elf_file *package; /* The .dwp file, or NULL.  */
};

/* The unit that SKELETON stands for.  NULL if it is no skeleton, or after a
   warning.  */
struct dwarf_unit *split_unit_open (struct split_finder *finder,
                                    const struct dwarf_unit *skeleton);

void split_unit_close (const struct split_finder *finder,
                       struct dwarf_unit *unit);

#endif

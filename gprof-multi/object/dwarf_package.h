/* A .dwp file joins the sections of many .dwo files.  Its index says which
   part of each section belongs to which unit.  */

#ifndef GPROF_MULTI_DWARF_PACKAGE_H
#define GPROF_MULTI_DWARF_PACKAGE_H

#include "gprof-multi/object/dwarf.h"

/* The part of PACKAGE that belongs to SKELETON, with its units not yet read;
   or NULL.  */
struct dwarf *package_part (struct elf_file *package,
                            const struct dwarf_unit *skeleton);

#endif

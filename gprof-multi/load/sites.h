/* The counters of patched call sites, turned into arcs like any others.  */

#ifndef GPROF_MULTI_LOAD_SITES_H
#define GPROF_MULTI_LOAD_SITES_H

#include "gprof-multi/load/records.h"

/* Replace the GMON_SITES and GMON_COUNTERS of the linked SECTION by entries of
   GMON_PATCHED_ARCS, and the extents in its GMON_COVERAGE by GMON_EXTENTS for
   the functions in use.  If its counts are not whole, drop them all.  */
void expand_sites (struct section *section);

/* The sum of a GMON_COUNTERS record.  */
uint64_t counters_total (const struct gmon_item *counters);

#endif

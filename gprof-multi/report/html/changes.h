/* A diff in the page's data.  The page numbers the objects and functions that
   only the old profile has after those of the new one, so that the old stacks
   and arcs can be set beside the new.  */

#ifndef GPROF_MULTI_HTML_CHANGES_H
#define GPROF_MULTI_HTML_CHANGES_H

#include "gprof-multi/analysis/diff.h"
#include "gprof-multi/support/json.h"

/* Write the member "diff".  */
void put_changes (struct json *json, const struct diff *diff);

#endif

/* Showing a long text through the user's pager.  */

#ifndef GPROF_MULTI_PAGER_H
#define GPROF_MULTI_PAGER_H

#include <stddef.h>

/* Show the SIZE bytes of TEXT on the terminal that is standard output: through
   $PAGER, or less, if it has more lines than ROWS.  */
void page (const char *text, size_t size, size_t rows);

#endif

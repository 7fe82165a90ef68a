/* The unwind data that only an object's section headers lead to: an .eh_frame
   that the linker has not indexed, .debug_frame, and Go's table.  */

#ifndef UNWIND_FILE_TABLES_H
#define UNWIND_FILE_TABLES_H

#include "unwind/search_table.h"

/* Add to TABLES what the SIZE bytes of their object's FILE have.  Walks may go
   on meanwhile.  ALLOCATE is called at most once, and may fail; what it gave
   is TABLES->next afterwards.  Return whether TABLES now point into FILE.  */
bool unwind_tables_complete (struct unwind_tables *tables, const void *file,
                             size_t size, void *(*allocate) (size_t));

#endif

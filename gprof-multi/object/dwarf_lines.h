/* A unit's line table: the names of its files, and the program that says which
   line each address belongs to.  */

#ifndef GPROF_MULTI_DWARF_LINES_H
#define GPROF_MULTI_DWARF_LINES_H

#include "gprof-multi/object/code.h"
#include "gprof-multi/object/dwarf.h"
#include "gprof-multi/object/spans.h"

struct line_table;

/* Read the header of UNIT's table, which is empty if UNIT has none.  */
struct line_table *line_table_new (const struct dwarf_unit *unit);
void line_table_free (struct line_table *table);

/* LINE of the file numbered FILE; false if there is no such place.  */
bool line_table_place (struct line_table *table, uint64_t file, uint64_t line,
                       struct source_place *place);

/* The finished spans of the rows.  The first call runs the program.  */
const span_list *line_table_rows (struct line_table *table);

/* The place of ROW; false if it belongs to no line.  */
bool line_table_row_place (struct line_table *table, const struct span *row,
                           struct source_place *place);

#endif

/* The input is an ELF file, from which the unwinder takes what no header leads
   to: Go's table of functions, .debug_frame and .eh_frame.  */

#include "gprof-multi/object/go_source.h"
#include "unwind/file_tables.h"
#include "unwind/go_rows.h"

#include <stdlib.h>
#include <string.h>

enum
{
  MAX_FUNCTIONS = 16
};

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void *block;

static void *
allocate (size_t size)
{
  return block = calloc (1, size);
}

static void
ask_about (const struct unwind_tables *tables, struct memory *code,
           const struct go_function *function)
{
  const struct go_table *table = unwind_tables_go (tables);
  struct source_place place;
  struct row row;
  uint8_t slot;
  if (strlen (function->name) > code->size
      || (go_line_at (table, function->end - 1, &place)
          && strlen (place.file) > code->size))
    abort ();
  go_declaration (table, function->entry, &place);
  go_row (tables, code, function->entry, true, &row, &slot);
  go_row (tables, code, function->end, false, &row, &slot);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  struct unwind_tables tables = { 0 };
  struct memory code = { 0, size, data, NULL };
  struct go_function function;
  struct eh_fde fde;
  block = NULL;
  unwind_tables_complete (&tables, data, size, allocate);
  const struct go_table *table = unwind_tables_go (&tables);
  for (uint64_t i = 0; table && i < table->count && i < MAX_FUNCTIONS; i++)
    if (go_function_at (table, i, &function))
      ask_about (&tables, &code, &function);
  for (const struct unwind_tables *it = &tables; it; it = it->next)
    for (size_t i = 0; i < it->count && i < MAX_FUNCTIONS; i++)
      unwind_tables_find (&tables, it->header + it->index[i].start, &fde);
  free (block);
  return 0;
}

#include "gprof-multi/object/go_source.h"

#include "gprof-multi/object/elf_file.h"

static bool
place_in (const struct go_table *table, const struct go_function *function,
          uint64_t address, struct source_place *place)
{
  int32_t file = go_value_at (table, function, function->files, address);
  int32_t line = go_value_at (table, function, function->lines, address);
  if (file < 0 || line <= 0)
    return false;
  struct cursor unit = cursor_from (
      table->units, ((uint64_t)function->unit + file) * sizeof (uint32_t));
  struct cursor name = cursor_from (table->files, cursor_u32 (&unit));
  const char *path = cursor_string (&name);
  if (unit.failed || name.failed)
    return false;
  *place = (struct source_place){ .file = path, .line = line };
  return true;
}

bool
go_line_at (const struct go_table *table, uint64_t address,
            struct source_place *place)
{
  struct go_function function;
  return go_function_around (table, address, &function)
         && place_in (table, &function, address, place);
}

bool
go_declaration (const struct go_table *table, uint64_t start,
                struct source_place *place)
{
  struct go_function function;
  if (!go_function_around (table, start, &function)
      || !place_in (table, &function, function.entry, place))
    return false;
  if (function.first_line > 0)
    place->line = function.first_line;
  return true;
}

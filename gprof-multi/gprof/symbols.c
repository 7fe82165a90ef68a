#include "gprof-multi/gprof/symbols.h"

#include "gprof-multi/support/prefix.h"
#include "gprof-multi/support/sort.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

static bool
is_static_name (const char *name)
{
  if (!*name || strchr (name, '$') || past_prefix (name, "__gnu_compiled")
      || past_prefix (name, "___gnu_compiled"))
    return false;
  for (const char *at = strchrnul (name, '.'); *at;)
    {
      const char *digits = past_prefix (at, ".clone.");
      if (!digits)
        digits = past_prefix (at, ".constprop.");
      if (!digits)
        digits = past_prefix (at, ".");
      if (!digits || (at = digits + strspn (digits, "0123456789")) == digits)
        return false;
    }
  return true;
}

static bool
is_kept (const struct raw_symbol *symbol, const struct gprof_options *options)
{
  if (!symbol->is_defined || symbol->type == STT_GNU_IFUNC
      || symbol->type == STT_SECTION || symbol->type == STT_FILE)
    return false;
  if (symbol->binding == STB_WEAK)
    return symbol->type != STT_OBJECT;
  if (symbol->binding != STB_LOCAL)
    return symbol->binding == STB_GLOBAL && symbol->in_code;
  return symbol->in_code && !options->no_static
         && (!options->only_functions || symbol->type == STT_FUNC)
         && is_static_name (symbol->name);
}

/* Of two symbols at one address, that of the lower rank wins.  */
static unsigned
rank (const struct raw_symbol *symbol)
{
  size_t underscores = strspn (symbol->name, "_");
  return 8 * (symbol->binding == STB_LOCAL) + 4 * (symbol->type != STT_FUNC)
         + (underscores < 2 ? (unsigned)underscores : 2);
}

static int
by_address (const void *context, uint32_t left, uint32_t right)
{
  const struct raw_symbol *symbols = context;
  const struct raw_symbol *a = &symbols[left], *b = &symbols[right];
  int order = COMPARE (a->address, b->address);
  return order ? order : COMPARE (rank (a), rank (b));
}

static symbol_list
candidates (struct object *object, const struct nm_table *table,
            const struct gprof_options *options)
{
  symbol_list found = { 0 };
  if (table && table->symbols.count)
    {
      for (size_t i = 0; i < table->symbols.count; i++)
        {
          const struct nm_symbol *symbol = &table->symbols.items[i];
          if (symbol->type == 't' || symbol->type == 'T')
            *VECTOR_ADD (&found)
                = (struct raw_symbol){ .name = symbol->name,
                                       .address = symbol->address,
                                       .binding = STB_GLOBAL,
                                       .type = STT_FUNC };
        }
      return found;
    }
  size_t count;
  const struct raw_symbol *symbols = object_raw_symbols (object, &count);
  for (size_t i = 0; i < count; i++)
    if (is_kept (&symbols[i], options))
      *VECTOR_ADD (&found) = symbols[i];
  return found;
}

symbol_list
gprof_symbols (struct object *object, const struct nm_table *table,
               const struct gprof_options *options)
{
  symbol_list found = candidates (object, table, options), kept = { 0 };
  uint32_t *order = sorted_indexes (found.count, by_address, found.items);
  for (size_t i = 0; i < found.count; i++)
    {
      const struct raw_symbol *symbol = &found.items[order[i]];
      if (!kept.count || kept.items[kept.count - 1].address != symbol->address)
        *VECTOR_ADD (&kept) = *symbol;
    }
  free (order);
  free (found.items);
  return kept;
}

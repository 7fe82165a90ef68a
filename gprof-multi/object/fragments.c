#include "gprof-multi/object/fragments.h"

#include "gmon/digest.h"
#include "gprof-multi/support/map.h"
#include "gprof-multi/support/prefix.h"

#include <stdlib.h>
#include <string.h>

/* A scope is the index of an STT_FILE symbol, or one of these.  */
#define GLOBAL_SCOPE UINT64_C (0)
#define ANY_SCOPE UINT64_MAX

/* A fragment, or a function that has the name of one.  */
struct part
{
  uint64_t address;
  uint64_t name; /* A digest, without the suffix.  */
  uint64_t scope;
};

typedef VECTOR (struct part) part_list;

struct owner_index
{
  VECTOR (uint64_t) starts; /* 0 where several functions fit.  */
  struct map by_scope;      /* From name and scope to one of STARTS.  */
  struct map by_address;    /* The set of names and addresses.  */
  struct map unwind_order;  /* From a range's start to its index.  */
};

/* Where the suffix begins that makes NAME a fragment, or NULL.  A number may
   follow it.  */
static const char *
fragment_suffix (const char *name)
{
  static const char *const marks[] = { ".cold", ".__part", ".eh", ".warm" };
  for (const char *dot = name; (dot = strchr (dot, '.')); dot++)
    for (size_t i = 0; i < COUNT_OF (marks); i++)
      {
        const char *rest = past_prefix (dot, marks[i]);
        if (rest && (!*rest || *rest == '.')
            && !rest[strspn (rest, ".0123456789")])
          return dot;
      }
  return NULL;
}

/* List the fragments of TABLE, or else its other functions.  */
static part_list
list_parts (const struct symbol_table *table, bool fragments)
{
  part_list parts = { 0 };
  uint64_t scope = GLOBAL_SCOPE;
  for (size_t i = 0; i < table->count; i++)
    {
      struct raw_symbol symbol;
      read_symbol (table, i, &symbol);
      /* Hidden symbols, which ld makes local, follow a nameless file.  */
      if (symbol.type == STT_FILE)
        scope = *symbol.name ? i : GLOBAL_SCOPE;
      if (!symbol.in_code
          || (symbol.type != STT_FUNC
              && !(fragments && symbol.type == STT_NOTYPE)))
        continue;
      const char *suffix = fragment_suffix (symbol.name);
      if (fragments != (suffix != NULL))
        continue;
      size_t length = fragments ? (size_t)(suffix - symbol.name)
                                : strcspn (symbol.name, "@");
      *VECTOR_ADD (&parts) = (struct part){
        symbol.address, gmon_digest (0, symbol.name, length),
        symbol.binding == STB_LOCAL ? scope : GLOBAL_SCOPE
      };
    }
  return parts;
}

static void
index_in_scope (struct owner_index *index, const struct part *function,
                uint64_t scope)
{
  uint32_t at = map_intern (&index->by_scope, function->name, scope,
                            index->starts.count);
  if (at >= index->starts.count)
    *VECTOR_ADD (&index->starts) = function->address;
  else if (index->starts.items[at] != function->address)
    index->starts.items[at] = 0;
}

static void
index_owners (struct owner_index *index, const struct symbol_table *table,
              const part_list *fragments)
{
  struct map names = { 0 };
  part_list functions = list_parts (table, false);
  for (size_t i = 0; i < fragments->count; i++)
    map_intern (&names, fragments->items[i].name, 0, 0);
  for (size_t i = 0; i < functions.count; i++)
    {
      const struct part *function = &functions.items[i];
      if (map_find (&names, function->name, 0) == NO_INDEX)
        continue;
      index_in_scope (index, function, function->scope);
      index_in_scope (index, function, ANY_SCOPE);
      map_intern (&index->by_address, function->name, function->address, 0);
    }
  map_free (&names);
  free (functions.items);
}

/* Where the function of FRAGMENT starts, or 0 if that is not certain.  */
static uint64_t
owner_of (const struct owner_index *index, const span_list *unwound,
          const struct part *fragment)
{
  /* The two are described one after the other in .eh_frame, which holds also
     when the file symbols have been stripped.  */
  uint32_t at = map_find (&index->unwind_order, fragment->address, 0);
  if (at && at < unwound->count)
    {
      uint64_t before = unwound->items[at - 1].start;
      if (map_find (&index->by_address, fragment->name, before) != NO_INDEX)
        return before;
    }
  const uint64_t scopes[] = { fragment->scope, GLOBAL_SCOPE, ANY_SCOPE };
  for (size_t i = 0; i < COUNT_OF (scopes); i++)
    {
      at = map_find (&index->by_scope, fragment->name, scopes[i]);
      if (at < index->starts.count)
        return index->starts.items[at];
    }
  return 0;
}

void
find_fragment_owners (const struct symbol_table *table,
                      const span_list *unwound, span_list *owners)
{
  struct owner_index index = { 0 };
  part_list fragments = list_parts (table, true);
  if (!fragments.count)
    return;
  index_owners (&index, table, &fragments);
  for (size_t i = 0; i < unwound->count; i++)
    map_intern (&index.unwind_order, unwound->items[i].start, 0, i);
  for (size_t i = 0; i < fragments.count; i++)
    {
      uint64_t address = fragments.items[i].address;
      uint64_t owner = owner_of (&index, unwound, &fragments.items[i]);
      if (owner)
        spans_add (owners, address, address + 1, owner);
    }
  map_free (&index.by_scope);
  map_free (&index.by_address);
  map_free (&index.unwind_order);
  free (index.starts.items);
  free (fragments.items);
}

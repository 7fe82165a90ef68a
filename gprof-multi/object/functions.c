#include "gprof-multi/object/functions.h"

#include "gmon/digest.h"
#include "gprof-multi/object/demangle.h"
#include "gprof-multi/object/fragments.h"
#include "gprof-multi/object/merged.h"
#include "gprof-multi/object/plt.h"
#include "gprof-multi/object/symbols.h"
#include "gprof-multi/object/unwind_ranges.h"
#include "gprof-multi/support/prefix.h"
#include "unwind/go_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Each stub gets a copy of its target's name, which any number may share.  */
enum
{
  MAX_TARGET_SIZE = 4096
};

/* What says that a function starts somewhere, the least public first.  */
enum evidence
{
  UNWIND_RANGE,
  GO_FUNCTION,
  LOCAL_LABEL,
  PLT_STUB,
  GLOBAL_LABEL,
  LOCAL_FUNCTION,
  OLD_VERSION,
  GLOBAL_FUNCTION,
  EXPORTED_FUNCTION,
  EXPORTED_IFUNC /* Its resolver may be exported too.  */
};

struct claim
{
  uint64_t start;
  uint64_t size;
  const char *name;
  uint8_t evidence;
  uint8_t binding;
  bool is_guess; /* SIZE is only a limit, for want of a stated one.  */
};

struct builder
{
  struct function_table *table;
  VECTOR (struct claim) claims;
  span_list fragment_owners;
  span_list fragments;
  uint64_t sized_end;   /* How far symbols with sizes reach so far.  */
  uint64_t unwound_end; /* The same for unwind ranges.  */
  bool last_is_guess;
  bool may_be_merged;
};

static const char *
keep_name (struct function_table *table, char *name)
{
  *VECTOR_ADD (&table->made_names) = name;
  return name;
}

/* Assemblers and linkers put untyped symbols of their own among the code:
   mapping symbols such as $x, local labels and the bounds of sections.  */
static bool
may_name_function (const struct raw_symbol *symbol)
{
  const char *name = symbol->name;
  if (symbol->type != STT_NOTYPE)
    return *name
           && (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC);
  return *name && *name != '$' && *name != '.'
         && !past_prefix (name, "__start_") && !past_prefix (name, "__stop_");
}

static enum evidence
evidence_of (const struct raw_symbol *symbol, bool is_old, bool is_dynamic)
{
  /* mold marks its stubs as NAME$plt and NAME$pltgot.  */
  if (strstr (symbol->name, "$plt"))
    return LOCAL_LABEL;
  if (symbol->type == STT_NOTYPE)
    return symbol->binding == STB_LOCAL ? LOCAL_LABEL : GLOBAL_LABEL;
  if (symbol->binding == STB_LOCAL)
    return LOCAL_FUNCTION;
  if (is_old)
    return OLD_VERSION;
  if (is_dynamic && symbol->type == STT_GNU_IFUNC)
    return EXPORTED_IFUNC;
  return is_dynamic ? EXPORTED_FUNCTION : GLOBAL_FUNCTION;
}

static void
claim_symbols (struct builder *builder, const struct symbol_table *symbols,
               bool is_dynamic)
{
  for (size_t i = 0; i < symbols->count; i++)
    {
      struct raw_symbol symbol;
      const struct elf_section *section = read_symbol (symbols, i, &symbol);
      if (!section || !may_name_function (&symbol)
          || symbol.address - section->address >= section->size)
        continue;
      const char *version = strchr (symbol.name + 1, '@');
      bool is_old = version ? version[1] != '@' : has_old_version (symbols, i);
      uint64_t room = section->address + section->size - symbol.address;

      /* Without a size, a function is taken to reach the next one.  Only a
         table that lists them all can say where that is.  */
      if (is_dynamic && !symbol.size)
        room = 1;
      *VECTOR_ADD (&builder->claims) = (struct claim){
        .start = symbol.address,
        .size = symbol.size && symbol.size < room ? symbol.size : room,
        .name = symbol.name,
        .evidence = evidence_of (&symbol, is_old, is_dynamic),
        .binding = symbol.binding,
        .is_guess = !symbol.size,
      };
    }
}

static void
claim_listed (struct builder *builder, struct elf_file *file,
              const struct nm_table *listed)
{
  for (size_t i = 0; i < listed->symbols.count; i++)
    {
      const struct nm_symbol *symbol = &listed->symbols.items[i];
      const struct elf_section *section
          = elf_section_holding (file, symbol->address);
      if (!nm_is_function (symbol) || !section
          || !(section->flags & SHF_EXECINSTR))
        continue;
      uint64_t room = section->address + section->size - symbol->address;
      bool is_local = symbol->type == 't';
      *VECTOR_ADD (&builder->claims) = (struct claim){
        .start = symbol->address,
        .size = symbol->size && symbol->size < room ? symbol->size : room,
        .name = symbol->name,
        .evidence = is_local ? LOCAL_FUNCTION : GLOBAL_FUNCTION,
        .binding = is_local ? STB_LOCAL : STB_GLOBAL,
        .is_guess = !symbol->size,
      };
    }
}

static void
claim_go_functions (struct builder *builder, const struct elf_file *file)
{
  struct go_table table;
  struct go_function function;
  go_table_open (&table, file->bytes, file->size);
  for (uint64_t i = 0; i < table.count; i++)
    if (go_function_at (&table, i, &function) && *function.name)
      *VECTOR_ADD (&builder->claims)
          = (struct claim){ .start = function.entry,
                            .size = function.end - function.entry,
                            .name = function.name,
                            .evidence = GO_FUNCTION,
                            .binding = STB_GLOBAL };
}

static void
claim_range (struct builder *builder, uint64_t start, uint64_t size,
             enum evidence evidence)
{
  *VECTOR_ADD (&builder->claims) = (struct claim){
    .start = start, .size = size, .evidence = evidence, .binding = STB_LOCAL
  };
}

/* Whether users know the code better by A's name than by B's.  */
static bool
is_better_name (const struct claim *a, const struct claim *b)
{
  if (a->evidence != b->evidence || !a->name || !b->name)
    return a->evidence > b->evidence;
  size_t a_underscores = strspn (a->name, "_");
  size_t b_underscores = strspn (b->name, "_");
  if (a_underscores != b_underscores)
    return a_underscores < b_underscores;
  size_t a_length = strcspn (a->name, "@");
  size_t b_length = strcspn (b->name, "@");
  /* A name that only extends the other is a variant: open64 for open.  */
  bool one_extends_other
      = strncmp (a->name, b->name, a_length < b_length ? a_length : b_length)
        == 0;
  if (!one_extends_other
      && (a->binding == STB_WEAK) != (b->binding == STB_WEAK))
    return b->binding == STB_WEAK;
  if (a_length != b_length)
    return a_length < b_length;
  return strcmp (a->name, b->name) < 0;
}

static const char *
without_version (struct function_table *table, const char *name)
{
  const char *version = name ? strchr (name + 1, '@') : NULL;
  return version ? keep_name (table,
                              xasprintf ("%.*s", (int)(version - name), name))
                 : name;
}

static void
add_function (struct builder *builder, const struct claim *claim,
              uint64_t size, bool is_guess, const char *merged_with)
{
  struct function_table *table = builder->table;
  if (builder->last_is_guess)
    {
      struct code_function *last
          = &table->functions.items[table->functions.count - 1];
      if (last->size > claim->start - last->start)
        last->size = claim->start - last->start;
    }
  const struct span *owner
      = spans_find (&builder->fragment_owners, claim->start);
  builder->last_is_guess = is_guess && !owner;
  if (owner)
    spans_add (&builder->fragments, claim->start,
               claim->start + (is_guess ? 1 : size), owner->value);
  else
    *VECTOR_ADD (&table->functions) = (struct code_function){
      .start = claim->start,
      .size = size,
      .name = without_version (table, claim->name),
      .merged_with = without_version (table, merged_with),
      .is_local = claim->binding == STB_LOCAL,
      .is_plt = claim->evidence == PLT_STUB,
    };
}

static bool
is_plain_function (const struct claim *claim)
{
  return claim->evidence >= LOCAL_FUNCTION && claim->evidence != OLD_VERSION
         && claim->evidence != EXPORTED_IFUNC;
}

/* The name of another function among the COUNT CLAIMS on BEST's code, or
   NULL.  */
static const char *
find_merged (const struct claim *best, const struct claim *claims,
             size_t count)
{
  for (const struct claim *claim = claims; claim < claims + count; claim++)
    if (is_plain_function (best) && is_plain_function (claim)
        && claim->size == best->size
        && !are_aliases (best->name, claim->name,
                         best->binding == STB_WEAK
                             || claim->binding == STB_WEAK))
      return claim->name;
  return NULL;
}

/* Make at most one function of the COUNT CLAIMS on one address.  */
static void
settle_claims (struct builder *builder, const struct claim *claims,
               size_t count)
{
  const struct claim *best = claims;
  uint64_t start = claims->start;
  uint64_t stated = 0;
  uint64_t unwound = 0;
  uint64_t guessed = 0;
  for (const struct claim *claim = claims; claim < claims + count; claim++)
    {
      uint64_t *size = claim->evidence == UNWIND_RANGE ? &unwound
                       : claim->is_guess               ? &guessed
                                                       : &stated;
      *size = MAX (*size, claim->size);
      if (claim != best && is_better_name (claim, best))
        best = claim;
    }

  bool is_inside_range = start < builder->unwound_end;
  if (stated)
    add_function (builder, best, stated, false,
                  builder->may_be_merged ? find_merged (best, claims, count)
                                         : NULL);
  else if (start < builder->sized_end)
    return;
  else if (unwound)
    add_function (builder, best, unwound, false, NULL);
  else if (!is_inside_range || best->evidence != LOCAL_LABEL)
    {
      if (is_inside_range && guessed > builder->unwound_end - start)
        guessed = builder->unwound_end - start;
      add_function (builder, best, guessed, true, NULL);
    }
  builder->sized_end = MAX (builder->sized_end, start + stated);
  builder->unwound_end = MAX (builder->unwound_end, start + unwound);
}

static void
settle_all_claims (struct builder *builder)
{
  struct claim *claims = builder->claims.items;
  size_t count = builder->claims.count;
  sort_by_key (claims, count, sizeof *claims);
  for (size_t first = 0, next = 0; first < count; first = next)
    {
      while (next < count && claims[next].start == claims[first].start)
        next++;
      settle_claims (builder, claims + first, next - first);
    }
}

static struct code_function *
function_starting_at (const struct function_table *table, uint64_t start)
{
  struct code_function *functions = table->functions.items;
  size_t count = count_up_to (functions, table->functions.count,
                              sizeof *functions, start);
  return count && functions[count - 1].start == start ? &functions[count - 1]
                                                      : NULL;
}

static void
make_spans (struct function_table *table, const span_list *fragments)
{
  const struct code_function *functions = table->functions.items;
  for (size_t i = 0; i < table->functions.count; i++)
    spans_add (&table->spans, functions[i].start,
               functions[i].start + functions[i].size, i);
  for (size_t i = 0; i < fragments->count; i++)
    {
      const struct span *part = &fragments->items[i];
      const struct code_function *owner
          = function_starting_at (table, part->value);
      if (owner)
        spans_add (&table->spans, part->start, part->end, owner - functions);
    }
  spans_finish (&table->spans);
}

static void
name_stub (struct function_table *table, const struct plt_stub *stub)
{
  struct code_function *function = function_starting_at (table, stub->start);
  if (!function || !function->is_plt)
    return;
  const struct code_function *resolver
      = function_starting_at (table, stub->resolver);
  const char *target = stub->target;
  if (!target && resolver && !resolver->is_plt)
    target = resolver->name;
  if (target && strnlen (target, MAX_TARGET_SIZE) < MAX_TARGET_SIZE)
    function->name = keep_name (table, xasprintf ("%s@plt", target));
  else if (stub->resolver)
    function->name
        = keep_name (table, xasprintf ("0x%" PRIx64 "@plt", stub->resolver));
  else
    function->is_plt = false;
}

void
function_table_read (struct function_table *table, struct elf_file *file,
                     struct elf_file *debug, const struct nm_table *listed)
{
  struct builder builder
      = { .table = table, .may_be_merged = linker_can_merge (file) };
  struct symbol_table dynamic = symbol_table (file, SHT_DYNSYM);
  struct symbol_table full = fullest_symbol_table (file, debug);
  span_list unwound = read_unwind_ranges (file);
  plt_stub_list stubs = find_plt_stubs (file);

  if (listed)
    claim_listed (&builder, file, listed);
  else
    {
      claim_symbols (&builder, &full, false);
      claim_symbols (&builder, &dynamic, true);
      if (full.count < 2)
        claim_go_functions (&builder, file);
    }
  for (size_t i = 0; i < unwound.count; i++)
    claim_range (&builder, unwound.items[i].start,
                 unwound.items[i].end - unwound.items[i].start, UNWIND_RANGE);
  for (size_t i = 0; i < stubs.count; i++)
    claim_range (&builder, stubs.items[i].start, stubs.items[i].size,
                 PLT_STUB);
  find_fragment_owners (&full, &unwound, &builder.fragment_owners);
  spans_finish (&builder.fragment_owners);
  free (unwound.items);

  settle_all_claims (&builder);
  free (builder.claims.items);
  make_spans (table, &builder.fragments);
  for (size_t i = 0; i < stubs.count; i++)
    name_stub (table, &stubs.items[i]);
  free (stubs.items);
  free (builder.fragment_owners.items);
  free (builder.fragments.items);
}

const struct code_function *
function_table_find (const struct function_table *table, uint64_t address)
{
  const struct span *span = spans_find (&table->spans, address);
  return span ? &table->functions.items[span->value] : NULL;
}

static uint64_t
stem_key (const char *symbol)
{
  return gmon_digest (0, symbol, rust_stem_length (symbol));
}

/* RUST_STEMS has each stem with the subkey 0, and with 1 if it recurs.  */
bool
function_table_has_namesake (struct function_table *table, const char *symbol)
{
  struct map *stems = &table->rust_stems;
  for (uint32_t i = 0, count = stems->count ? 0 : table->functions.count;
       i < count; i++)
    {
      const char *name = table->functions.items[i].name;
      if (name && map_intern (stems, stem_key (name), 0, i) != i)
        map_intern (stems, stem_key (name), 1, i);
    }
  return map_find (stems, stem_key (symbol), 1) != NO_INDEX;
}

void
function_table_free (struct function_table *table)
{
  map_free (&table->rust_stems);
  string_list_free (&table->made_names);
  free (table->functions.items);
  free (table->spans.items);
}

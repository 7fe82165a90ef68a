#include "gprof-multi/load/calls.h"

#include "gprof-multi/object/calls.h"
#include "gprof-multi/support/path.h"

#include <stdlib.h>
#include <string.h>

struct counter
{
  struct places *places;
  struct map hooks; /* Function to the type of the table that counts it.  */
};

/* One entry of GMON_ENTER_ARCS.  */
struct entering
{
  struct gmon_arc *arc;
  struct place hook;
  struct place copy; /* If the hook was inlined, the function's own code.  */
  uint32_t entered;  /* The function that the hook was told of.  */
  bool may_be_entry; /* That is the function around the hook.  */
};

static struct profile_object *
object_of (const struct places *places, const struct place *place)
{
  return &places->profile->objects.items[place->object];
}

/* Leave out ARC, of a hook at HOOK, and say WHY.  The section is changed too,
   since a pack made of it has no code by which to find this out again.  */
static void
drop_arc (struct places *places, struct gmon_arc *arc,
          const struct place *hook, const char *why)
{
  char *text = xasprintf ("%s: %s",
                          path_end (object_of (places, hook)->path, 1), why);
  string_list *notes = &places->profile->quality.notes;
  arc->calls = 0;
  for (size_t i = 0; i < notes->count; i++)
    if (!strcmp (notes->items[i], text))
      {
        free (text);
        return;
      }
  *VECTOR_ADD (notes) = text;
  struct gmon_item *note = VECTOR_ADD (&places->section->items[GMON_NOTE]);
  size_t size = (strlen (text) / GMON_UNIT + 1) * GMON_UNIT;
  *note = (struct gmon_item){
    .note.record = { (uint32_t)(sizeof note->note + size), GMON_NOTE },
    .tail = memcpy (xcalloc (size, 1), text, strlen (text)),
    .tail_size = size,
  };
}

/* What the call of the hook at HOOK leads to, or 0 if that is not known.  */
static uint64_t
hook_target (const struct places *places, const struct place *hook)
{
  const struct profile_object *object = object_of (places, hook);
  return object->file_path ? called_before (object->file, hook->address + 1)
                           : 0;
}

/* A function calls mcount once, at its start.  A later call came with another
   function, which the linker's optimizer has inlined.  */
static bool
is_inlined_mcount (const struct places *places, const struct place *hook)
{
  uint64_t target = hook->is_covered ? hook_target (places, hook) : 0;
  uint64_t start = hook->code.start;
  uint64_t first = target
                       ? first_call_of (object_of (places, hook)->file, start,
                                        start + hook->code.size, target)
                       : 0;
  return first && first != hook->address + 1;
}

/* Count ARC as calls of CALLEE, unless a table of another type has them.  */
static void
count_once (struct counter *counter, enum gmon_type type, struct gmon_arc *arc,
            const struct place *callee)
{
  struct places *places = counter->places;
  bool is_whole = type != GMON_LIBCALL_ARCS && type != GMON_IFUNC_ARCS;
  /* A resolver shares its IFUNC's row, but is called only to bind it.  */
  if (is_whole && callee->is_resolver)
    return;
  /* The patcher has no symbols, and may take a cold part for a function.  */
  if (type == GMON_PATCHED_ARCS && callee->address != callee->code.start)
    return;
  if (type == GMON_MCOUNT_ARCS && is_inlined_mcount (places, callee))
    {
      drop_arc (places, arc, callee,
                "link-time optimization has inlined functions together with "
                "their hooks, and the calls that it removed are not counted");
      return;
    }
  uint32_t function = place_function (places, callee);
  if (map_intern (&counter->hooks, function, 0, type) != type)
    return;
  struct place caller = place_before (places, arc->caller_object, arc->caller);
  place_count (places, &caller, function, arc->calls,
               is_whole ? COUNTED : COUNTED_AT_SYMBOL);
  object_of (places, callee)->instrumented |= is_whole;
}

static void
count_plain_arcs (struct counter *counter, enum gmon_type type)
{
  const struct section *section = counter->places->section;
  for (size_t i = 0; i < section->entries[type].count; i++)
    {
      struct gmon_entry *entry = &section->entries[type].items[i];
      if (!entry->arc.calls)
        continue;
      struct place callee
          = (type == GMON_MCOUNT_ARCS ? place_before : place_at) (
              counter->places, entry->object, entry->arc.callee);
      count_once (counter, type, &entry->arc, &callee);
    }
}

/* Whether the symbols are one function's, apart from what a compiler adds for
   a clone and we add for a PLT slot.  */
static bool
same_stem (const char *one, const char *other)
{
  size_t length = strcspn (one, ".@");
  return length == strcspn (other, ".@") && !memcmp (one, other, length);
}

/* Whether NAMED, the hook's argument, stands for the function around HOOK.  */
static bool
names_own_function (const struct place *hook, const struct place *named)
{
  const struct code_function *own = &hook->code, *other = &named->code;
  bool is_elsewhere = named->object != hook->object || other->is_plt;
  /* Splitting leaves the hook in the head, so one in a part was inlined.  */
  if (own->name && strstr (own->name, ".part."))
    return false;
  if (!is_elsewhere && other->start == own->start)
    return true;
  if (!own->name || !other->name)
    return is_elsewhere;
  return (is_elsewhere || strchr (own->name, '.'))
         && same_stem (own->name, other->name);
}

/* The function that was inlined around HOOK.  If the dynamic linker has led
   NAMED astray, the namesake in HOOK's object is the one.  */
static struct place
inlined_function (struct places *places, const struct place *hook,
                  struct place named)
{
  if (!named.code.name || (named.object == hook->object && !named.code.is_plt))
    return named;
  char *name = xstrdup (named.code.name);
  name[strcspn (name, "@")] = '\0';
  place_by_name (places, hook->object, name, &named);
  free (name);
  return named;
}

/* Whether calls of the function that was inlined around IT's hook go uncounted
   when they reach its own code.  */
static bool
has_copy_without_hook (const struct places *places, const struct entering *it)
{
  const struct profile_object *object = object_of (places, &it->copy);
  const struct code_function *code = &it->copy.code;
  if (object->libcalls || object->coverage.functions || !object->file)
    return false;
  if (it->copy.object != it->hook.object)
    return !object->instrumented;
  uint64_t target = hook_target (places, &it->hook);
  return target && code->size
         && !first_call_of (object->file, code->start,
                            code->start + code->size, target);
}

static struct entering
understand (struct places *places, struct gmon_entry *entry)
{
  struct gmon_enter_arc *enter = &entry->enter;
  struct entering it = {
    .arc = &enter->arc,
    .hook = place_before (places, entry->object, enter->arc.callee),
    .may_be_entry = true,
  };
  if (enter->function_object)
    {
      struct place named
          = place_at (places, enter->function_object, enter->function);
      /* Without bounds, the argument is the best sign of where it starts.  */
      if (!it.hook.is_covered && named.object == it.hook.object
          && !named.code.name)
        it.hook.code = named.code;
      it.may_be_entry = names_own_function (&it.hook, &named);
      if (!it.may_be_entry)
        it.copy = inlined_function (places, &it.hook, named);
    }
  if (!it.may_be_entry && has_copy_without_hook (places, &it))
    drop_arc (places, it.arc, &it.hook,
              "some of its inlined functions have a copy that is not "
              "instrumented, so their counts would not be whole and are left "
              "out");
  else
    it.entered
        = place_function (places, it.may_be_entry ? &it.hook : &it.copy);
  return it;
}

/* A cold part can lie below the start, and then comes out as far away.  */
static uint64_t
distance_from_start (const struct entering *it)
{
  return it->hook.address - it->hook.code.start;
}

/* By function, with the hook of its real entry first.  */
static int
compare_enterings (const void *left, const void *right)
{
  const struct entering *a = left, *b = right;
  if (a->entered != b->entered)
    return COMPARE (a->entered, b->entered);
  if (a->may_be_entry != b->may_be_entry)
    return COMPARE (b->may_be_entry, a->may_be_entry);
  return COMPARE (distance_from_start (a), distance_from_start (b));
}

/* The hook of an inlined function is told the caller of the function around
   it, so that function is taken as its caller.  */
static void
count_enter_arcs (struct counter *counter)
{
  struct places *places = counter->places;
  struct gmon_entry *entries = places->section->entries[GMON_ENTER_ARCS].items;
  size_t total = places->section->entries[GMON_ENTER_ARCS].count, used = 0;
  struct entering *all = xcalloc (total, sizeof *all);
  for (size_t i = 0; i < total; i++)
    if (entries[i].arc.calls)
      {
        all[used] = understand (places, &entries[i]);
        used += entries[i].arc.calls != 0;
      }
  qsort (all, used, sizeof *all, compare_enterings);

  const struct entering *first = all;
  for (const struct entering *it = all; it < all + used; it++)
    {
      if (it->entered != first->entered)
        first = it;
      if (it->may_be_entry && it->hook.address == first->hook.address)
        count_once (counter, GMON_ENTER_ARCS, it->arc, &it->hook);
      else
        place_count_inlined (places, &it->hook, it->entered, it->arc->calls);
    }
  free (all);
}

static void
add_coverage (struct places *places, const struct gmon_coverage *coverage)
{
  const struct gmon_object *record = &places->section->items[GMON_OBJECT]
                                          .items[coverage->object - 1]
                                          .object;
  struct place start = place_at (places, coverage->object, record->start);
  struct profile_object *object = object_of (places, &start);
  double size = (double)(record->end - record->start);
  object->instrumented |= coverage->counted != 0;
  object->coverage = (struct coverage){ coverage->functions, coverage->counted,
                                        coverage->undescribed < size
                                            ? coverage->undescribed / size
                                            : 0 };
}

/* Of the tables that have a function, the first counts.  */
void
add_calls (struct places *places)
{
  struct counter counter = { .places = places };
  const item_list *coverages = &places->section->items[GMON_COVERAGE];
  for (size_t i = 0; i < coverages->count; i++)
    if (coverages->items[i].coverage.object)
      add_coverage (places, &coverages->items[i].coverage);
  count_plain_arcs (&counter, GMON_PATCHED_ARCS);
  count_plain_arcs (&counter, GMON_MCOUNT_ARCS);
  count_enter_arcs (&counter);
  count_plain_arcs (&counter, GMON_LIBCALL_ARCS);
  count_plain_arcs (&counter, GMON_IFUNC_ARCS);
  map_free (&counter.hooks);
}

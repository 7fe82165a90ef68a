#include "gprof-multi/load/calls.h"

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
  const struct gmon_arc *arc;
  struct place hook;
  uint32_t entered;  /* The function that the hook was told of.  */
  bool may_be_entry; /* That is the function around the hook.  */
};

/* Count ARC as calls of CALLEE, unless a table of another type has them.  */
static void
count_once (struct counter *counter, enum gmon_type type,
            const struct gmon_arc *arc, const struct place *callee)
{
  struct places *places = counter->places;
  bool is_hook = type == GMON_MCOUNT_ARCS || type == GMON_ENTER_ARCS;
  /* A resolver shares its IFUNC's row, but is called only to bind it.  */
  if (is_hook && callee->is_resolver)
    return;
  uint32_t function = place_function (places, callee);
  if (map_intern (&counter->hooks, function, 0, type) != type)
    return;
  struct place caller = place_before (places, arc->caller_object, arc->caller);
  place_count (places, &caller, function, arc->calls,
               is_hook ? COUNTED : COUNTED_AT_SYMBOL);
  places->profile->objects.items[callee->object].instrumented |= is_hook;
}

static void
count_plain_arcs (struct counter *counter, enum gmon_type type)
{
  const struct section *section = counter->places->section;
  for (size_t i = 0; i < section->entries[type].count; i++)
    {
      const struct gmon_entry *entry = &section->entries[type].items[i];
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
static uint32_t
inlined_function (struct places *places, const struct place *hook,
                  struct place named)
{
  if (!named.code.name || (named.object == hook->object && !named.code.is_plt))
    return place_function (places, &named);
  char *name = xstrdup (named.code.name);
  name[strcspn (name, "@")] = '\0';
  place_by_name (places, hook->object, name, &named);
  free (name);
  return place_function (places, &named);
}

static struct entering
understand (struct places *places, const struct gmon_entry *entry)
{
  const struct gmon_enter_arc *enter = &entry->enter;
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
        it.entered = inlined_function (places, &it.hook, named);
    }
  if (it.may_be_entry)
    it.entered = place_function (places, &it.hook);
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
  const struct gmon_entry *entries
      = places->section->entries[GMON_ENTER_ARCS].items;
  size_t total = places->section->entries[GMON_ENTER_ARCS].count, used = 0;
  struct entering *all = xcalloc (total, sizeof *all);
  for (size_t i = 0; i < total; i++)
    if (entries[i].arc.calls)
      all[used++] = understand (places, &entries[i]);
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

void
add_calls (struct places *places)
{
  struct counter counter = { .places = places };
  count_plain_arcs (&counter, GMON_MCOUNT_ARCS);
  count_enter_arcs (&counter);
  count_plain_arcs (&counter, GMON_LIBCALL_ARCS);
  count_plain_arcs (&counter, GMON_IFUNC_ARCS);
  map_free (&counter.hooks);
}

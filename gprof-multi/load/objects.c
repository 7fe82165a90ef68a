#include "gprof-multi/load/objects.h"

#include "gmon/digest.h"
#include "gprof-multi/load/watch.h"
#include "gprof-multi/support/path.h"

#include <stdlib.h>
#include <string.h>

enum
{
  /* Each process lays out the names of [kernel] and its like in its own way.
     In the profile, a name's number is the high part of its addresses.  */
  NAME_SHIFT = 32
};

bool
objects_start (struct object_table *table, struct profile *profile,
               const struct inputs *inputs, const item_list *answers,
               const struct load_request *request)
{
  *table = (struct object_table){ .profile = profile,
                                  .request = request,
                                  .answers = answers,
                                  .trusts_answers = !request->wants_code
                                                    && !inputs->executable,
                                  .given_path = inputs->executable };
  for (size_t i = 0; i < inputs->profiles.count; i++)
    table->trusts_answers &= inputs->profiles.items[i].is_pack;
  if (table->given_path)
    table->given = object_open (table->given_path, &request->search);
  return !table->given_path || table->given;
}

void
objects_free (struct object_table *table)
{
  object_close (table->given);
  free (table->other_path);
  free (table->of_link);
  map_free (&table->by_path);
  map_free (&table->by_build);
  map_free (&table->by_mark);
  map_free (&table->listed);
  map_free (&table->names);
  map_free (&table->taken);
}

static struct object_identity
identity_of (const struct gmon_object *object)
{
  return (struct object_identity){
    .build_id = object->build_id,
    .build_id_size = object->build_id_size,
    .has_digest = object->flags & GMON_OBJECT_DIGEST,
    .has_stamp = object->flags & GMON_OBJECT_STAMP,
    .digest = object->digest,
  };
}

static bool
is_given (const struct object_table *table, const struct gmon_item *item)
{
  struct object_identity identity = identity_of (&item->object);
  return table->given && (item->object.flags & GMON_OBJECT_EXECUTABLE)
         && object_matches (table->given, &identity);
}

/* A file at the recorded path fits even if it has been rebuilt; that is worth
   only the warning that any rebuilt object gets.  */
static void
try_given (struct object_table *table, const struct gmon_item *executable)
{
  table->given_fits = same_file (table->given_path, executable->tail)
                      || is_given (table, executable);
  if (!table->given_fits && !table->other_path)
    {
      table->other_path = xstrdup (executable->tail);
      table->other_file = table->section->file;
    }
}

bool
objects_check_executable (const struct object_table *table)
{
  return table->given_fits || !table->other_path
         || fail ("%s: is the wrong executable for %s, which does not match "
                  "its build and was recorded from %s; give that one, or none",
                  table->given_path, table->other_file, table->other_path);
}

static int
compare_names (const void *left, const void *right)
{
  const struct gmon_name *a = &((const struct gmon_item *)left)->name;
  const struct gmon_name *b = &((const struct gmon_item *)right)->name;
  return a->object != b->object ? COMPARE (a->object, b->object)
                                : COMPARE (a->start, b->start);
}

void
objects_enter (struct object_table *table, struct section *section)
{
  size_t count = section->items[GMON_OBJECT].count;
  table->section = section;
  table->of_link
      = xreallocarray (table->of_link, count, sizeof *table->of_link);
  map_free (&table->taken);
  for (size_t i = 0; i < count; i++)
    {
      const struct gmon_item *item = &section->items[GMON_OBJECT].items[i];
      table->of_link[i] = NO_INDEX;
      if (table->given_path && !table->given_fits
          && (item->object.flags & GMON_OBJECT_EXECUTABLE))
        try_given (table, item);
    }
  item_list *names = &section->items[GMON_NAME];
  if (names->count)
    qsort (names->items, names->count, sizeof *names->items, compare_names);
}

static const struct gmon_item *
linked_object (const struct object_table *table, uint32_t link)
{
  return &table->section->items[GMON_OBJECT].items[link - 1];
}

/* Whether ITEM's build is known by a mark: a digest or a stamp.  */
static bool
has_mark (const struct gmon_item *item)
{
  return !item->object.build_id_size
         && item->object.flags & (GMON_OBJECT_DIGEST | GMON_OBJECT_STAMP);
}

static uint64_t
build_key (const struct gmon_item *item)
{
  const struct gmon_object *object = &item->object;
  if (object->build_id_size)
    return gmon_digest (0, object->build_id, object->build_id_size);
  return has_mark (item) ? object->digest : hash_string (item->tail);
}

/* How many of the section's names start at or below ADDRESS in the object
   LINK, or lie in earlier objects.  */
static size_t
names_up_to (const struct object_table *table, uint32_t link, uint64_t address)
{
  const item_list *names = &table->section->items[GMON_NAME];
  struct gmon_item key = { .name = { .object = link, .start = address } };
  size_t low = 0, high = names->count;
  while (low < high)
    {
      size_t middle = low + (high - low) / 2;
      if (compare_names (&names->items[middle], &key) <= 0)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static bool
has_names (const struct object_table *table, uint32_t link)
{
  return names_up_to (table, link, UINT64_MAX)
         > names_up_to (table, link - 1, UINT64_MAX);
}

/* The answers that packs have for BUILD, as an object; or NULL.  */
static struct object *
open_answers (const struct object_table *table, const char *path,
              uint64_t build)
{
  struct object *object = NULL;
  for (size_t i = 0; i < table->answers->count; i++)
    {
      const struct gmon_item *item = &table->answers->items[i];
      if (item->answers.build != build)
        continue;
      object = object ? object : object_from_list (path);
      if (!object_add_answers (object, item->tail, item->tail_size))
        warning ("%s: the names that the pack has for it are damaged", path);
    }
  return object;
}

static struct object *
open_image (const struct object_table *table, uint32_t link)
{
  const item_list *images = &table->section->items[GMON_IMAGE];
  for (size_t i = 0; i < images->count; i++)
    if (images->items[i].image.object == link)
      return object_from_image (
          linked_object (table, link)->tail, images->items[i].tail,
          images->items[i].image.size, &table->request->search);
  return NULL;
}

/* The best source of names for the object LINK, but for GMON_NAME records.  */
static struct object *
open_object (struct object_table *table, uint32_t link)
{
  const struct gmon_item *item = linked_object (table, link);
  struct object *file = NULL;
  if (is_given (table, item))
    {
      file = table->given;
      table->given = NULL;
      return file;
    }
  struct object *answers = open_answers (table, item->tail, build_key (item));
  if (answers && table->trusts_answers)
    return answers;
  struct object_identity identity = identity_of (&item->object);
  identity.real_path
      = section_label (table->section, GMON_LABEL_REAL_PATH, link);
  file = open_image (table, link);
  if (!file && !(item->object.flags & GMON_OBJECT_VDSO))
    file = (answers || has_names (table, link) ? object_seek : object_find) (
        item->tail, &identity, &table->request->search);
  if (!file)
    return answers;
  object_close (answers);
  return file;
}

/* The same, but opened only once for all loads under WATCH.  */
static struct object *
borrow_object (struct object_table *table, struct watch *watch, uint32_t link)
{
  uint32_t fresh = (uint32_t)watch->objects.count;
  uint32_t index = map_intern (
      &watch->object_index, build_key (linked_object (table, link)), 0, fresh);
  if (index == fresh)
    {
      struct object *file = open_object (table, link);
      *VECTOR_ADD (&watch->objects) = file;
    }
  return watch->objects.items[index];
}

static uint32_t
add_object (struct object_table *table, uint32_t link)
{
  const struct gmon_item *item = linked_object (table, link);
  const struct load_request *request = table->request;
  bool is_named = item->object.flags & GMON_OBJECT_NAMED;
  struct object *file = is_named ? NULL
                        : request->watch
                            ? borrow_object (table, request->watch, link)
                            : open_object (table, link);
  bool is_listed = is_named || (!file && has_names (table, link));
  if (is_listed)
    file = object_from_list (item->tail);
  else if (file && request->symbols
           && (item->object.flags & GMON_OBJECT_EXECUTABLE))
    object_use_symbols (file, request->symbols);

  uint32_t index = profile_add_object (table->profile, item->tail, file);
  struct profile_object *object = &table->profile->objects.items[index];
  const char *real_path
      = section_label (table->section, GMON_LABEL_REAL_PATH, link);
  if (real_path && strcmp (real_path, item->tail) != 0)
    object->real_path = xstrdup (real_path);
  object->instrumented = file && object_facts (file)->calls_hooks;
  object->has_sleds = file && object_facts (file)->has_sleds;
  object->build = is_named ? 0 : build_key (item);
  object->is_named = is_named;
  object->is_borrowed = request->watch && !is_listed;
  if (is_listed)
    map_intern (&table->listed, index, 0, 0);
  return index;
}

/* A large file without a build ID has a digest in the profile of a process
   that ended, and still a stamp in that of one that was killed.  Return the
   object that is ITEM's file by the other of the two, or NO_INDEX.  */
static uint32_t
find_by_other_mark (const struct object_table *table,
                    const struct gmon_item *item)
{
  struct object_identity identity = identity_of (&item->object);
  uint32_t index = map_find (&table->by_mark, hash_string (item->tail),
                             !identity.has_stamp);
  const struct profile_object *object
      = index == NO_INDEX ? NULL : &table->profile->objects.items[index];
  return object && object->file_path
                 && object_matches (object->file, &identity)
             ? index
             : NO_INDEX;
}

/* Give the record LINK the mark of the profile's object INDEX, since a pack
   that is made of the section has no file by which to match them again.  */
static void
take_mark (struct object_table *table, uint32_t link, uint32_t index)
{
  struct gmon_object *record
      = &table->section->items[GMON_OBJECT].items[link - 1].object;
  bool had_stamp = record->flags & GMON_OBJECT_STAMP;
  record->flags &= ~(GMON_OBJECT_STAMP | GMON_OBJECT_DIGEST);
  record->flags |= had_stamp ? GMON_OBJECT_DIGEST : GMON_OBJECT_STAMP;
  record->digest = table->profile->objects.items[index].build;
}

/* One build is one object wherever it lay, but copies of it that one process
   loaded from different paths stay apart.  */
static uint32_t
find_object (struct object_table *table, uint32_t link)
{
  const struct gmon_item *item = linked_object (table, link);
  uint64_t build = build_key (item), path = hash_string (item->tail);
  uint32_t index = map_find (&table->by_path, build, path);
  if (index != NO_INDEX)
    return index;
  index = map_find (&table->by_build, build, 0);
  if (index == NO_INDEX && has_mark (item))
    index = find_by_other_mark (table, item);
  if (index == NO_INDEX || map_find (&table->taken, index, 0) != NO_INDEX)
    {
      index = add_object (table, link);
      map_intern (&table->by_build, build, 0, index);
      if (has_mark (item))
        map_intern (&table->by_mark, path,
                    (item->object.flags & GMON_OBJECT_STAMP) != 0, index);
    }
  return map_intern (&table->by_path, build, path, index);
}

/* Where the function that ITEM names starts in the profile's OBJECT.  It is
   added to that object's list if it is new.  */
static uint64_t
list_name (struct object_table *table, uint32_t object,
           const struct gmon_item *item)
{
  const struct profile_object *owner = &table->profile->objects.items[object];
  struct listed_function function = {
    .start
    = item->name.start - linked_object (table, item->name.object)->object.bias,
    .size = item->name.size,
    .name = item->tail,
    .declared
    = { .file = strchr (item->tail, '\0') + 1, .line = item->name.line },
    .by_line = item->name.flags & GMON_NAME_BY_LINE,
  };
  uint64_t key = owner->is_named
                     ? hash_string (function.name)
                           + 3 * hash_string (function.declared.file)
                           + function.by_line
                     : function.start;
  uint32_t fresh = (uint32_t)table->names.count;
  uint32_t number = map_intern (
      &table->names, key, (uint64_t)object << 32 | item->name.line, fresh);
  if (owner->is_named)
    {
      function.start = (number + UINT64_C (1)) << NAME_SHIFT;
      function.size = UINT64_C (1) << NAME_SHIFT;
    }
  if (number == fresh)
    object_add_listed (owner->file, &function);
  return function.start;
}

static uint32_t
object_of_link (struct object_table *table, uint32_t link)
{
  if (table->of_link[link - 1] != NO_INDEX)
    return table->of_link[link - 1];
  uint32_t index = table->of_link[link - 1] = find_object (table, link);
  map_intern (&table->taken, index, 0, 0);
  uint32_t flags = linked_object (table, link)->object.flags;
  struct profile_object *object = &table->profile->objects.items[index];
  if (has_mark (linked_object (table, link))
      && object->build != build_key (linked_object (table, link)))
    take_mark (table, link, index);
  object->is_executable |= (flags & GMON_OBJECT_EXECUTABLE) != 0;
  object->libcalls |= (flags & GMON_OBJECT_LIBCALLS) != 0;
  /* A list is sorted anew after each addition, so all are added at once.  */
  const item_list *names = &table->section->items[GMON_NAME];
  if (map_find (&table->listed, index, 0) != NO_INDEX)
    for (size_t i = names_up_to (table, link - 1, UINT64_MAX);
         i < names->count && names->items[i].name.object == link; i++)
      list_name (table, index, &names->items[i]);
  return index;
}

uint32_t
objects_translate (struct object_table *table, uint32_t link,
                   uint64_t *address)
{
  const struct gmon_object *linked = &linked_object (table, link)->object;
  if (!(linked->flags & GMON_OBJECT_NAMED))
    {
      *address -= linked->bias;
      return object_of_link (table, link);
    }
  size_t count = names_up_to (table, link, *address);
  const struct gmon_item *item
      = count ? &table->section->items[GMON_NAME].items[count - 1] : NULL;
  if (!item || item->name.object != link
      || *address - item->name.start >= item->name.size)
    return NO_INDEX;
  uint32_t object = object_of_link (table, link);
  if (!table->profile->objects.items[object].is_named)
    return NO_INDEX;
  *address = list_name (table, object, item)
             + (uint32_t)(*address - item->name.start);
  return object;
}

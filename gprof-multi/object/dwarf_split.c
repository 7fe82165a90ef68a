#include "gprof-multi/object/dwarf_split.h"

#include "gmon/digest.h"
#include "gprof-multi/object/cache.h"
#include "gprof-multi/object/compression.h"
#include "gprof-multi/object/dwarf_package.h"
#include "gprof-multi/object/elf_open.h"
#include "gprof-multi/object/search.h"

#include <stdlib.h>
#include <string.h>

/* A split unit takes its addresses from the skeleton.  It has its file to
   itself, so its other tables start right after their headers.  */
static void
complete_root (struct dwarf_unit *unit, const struct dwarf_unit *skeleton)
{
  struct dwarf_value *values = unit->root.values;
  uint64_t header_size = UINT64_C (2) * unit->encoding.offset_size;
  values[ATTR_LOW_PC] = skeleton->root.values[ATTR_LOW_PC];
  values[ATTR_ADDR_BASE] = skeleton->root.values[ATTR_ADDR_BASE];
  values[ATTR_STR_OFFSETS_BASE] = (struct dwarf_value){
    VALUE_NUMBER, { unit->encoding.version < 5 ? 0 : header_size }
  };
  values[ATTR_RNGLISTS_BASE]
      = (struct dwarf_value){ VALUE_NUMBER, { header_size + 4 } };
}

/* The unit in DWARF that belongs to its skeleton.  If there is none, DWARF is
   freed.  */
static struct dwarf_unit *
take_unit (struct dwarf *dwarf)
{
  dwarf_read_units (dwarf);
  for (size_t i = 0; i < dwarf->units.count; i++)
    {
      struct dwarf_unit *unit = &dwarf->units.items[i];
      if (unit->root.tag == TAG_COMPILE_UNIT
          && unit->split_id == dwarf->skeleton->split_id)
        {
          complete_root (unit, dwarf->skeleton);
          return unit;
        }
    }
  dwarf_free (dwarf);
  return NULL;
}

/* The unit of SKELETON's build in the .dwo FILE, which this takes over
   and which may be NULL.  gcc gives each type unit a section of the same name,
   and puts them first.  */
static struct dwarf_unit *
try_opened (const struct dwarf_unit *skeleton, struct elf_file *file)
{
  struct elf_section *first
      = file ? find_debug_section (file, "info.dwo") : NULL;
  for (size_t i = first ? file->sections.count : 0; i--;)
    if (strcmp (file->sections.items[i].name, first->name) == 0)
      {
        struct dwarf *dwarf = dwarf_new (file, NULL, skeleton);
        dwarf_set_section (dwarf, DEBUG_INFO,
                           plain_contents (file, &file->sections.items[i]));
        struct dwarf_unit *unit = take_unit (dwarf);
        if (unit)
          return unit;
      }
  elf_close (file);
  return NULL;
}

/* The same for the file at PATH, which this frees.  */
static struct dwarf_unit *
try_file (const struct dwarf_unit *skeleton, char *path)
{
  return try_opened (skeleton, elf_try (path));
}

/* The name in the cache of the file with the unit ID of the build OBJECT, or
   of its package if ID is 0.  It says nothing if OBJECT has no build ID.  */
static struct object_identity
cache_key (const struct elf_file *object, uint64_t id)
{
  if (!object->build_id_size)
    return (struct object_identity){ 0 };
  uint64_t build = gmon_digest (0, object->build_id, object->build_id_size);
  return (struct object_identity){ .has_stamp = true,
                                   .digest
                                   = gmon_digest (build, &id, sizeof id) };
}

/* The next build overwrites the file of UNIT, or its package.  */
static void
keep_unit (const struct split_finder *finder, const struct dwarf_unit *unit)
{
  const struct elf_file *file = unit->dwarf->file;
  struct object_identity key
      = cache_key (unit->dwarf->skeleton->dwarf->file,
                   file == finder->package ? 0 : unit->split_id);
  cache_keep (file, &key, CACHED_DEBUG_FILE);
}

static struct elf_file *
open_kept (const struct elf_file *object, uint64_t id)
{
  struct object_identity key = cache_key (object, id);
  return cache_open (&key, CACHED_DEBUG_FILE);
}

/* The package is named after the object.  One of another build does no harm,
   since each unit is taken by its ID.  */
static struct elf_file *
find_package (const struct split_finder *finder, const struct elf_file *file)
{
  const char *path = finder->run_path;
  struct elf_file *package = NULL;
  for (size_t i = 0; !package && i < finder->search.count; i++)
    package = elf_try (
        xasprintf ("%s/%s.dwp", finder->search.folders[i], basename (path)));
  if (!package && file->copy_of)
    package = open_kept (file, 0);
  if (!package)
    package = elf_try (xasprintf ("%s.dwp", file->path));
  if (!package)
    package = elf_try (xasprintf ("%s.dwp", path));
  char *real = package ? NULL : realpath (path, NULL);
  if (real)
    package = elf_try (xasprintf ("%s.dwp", real));
  free (real);
  return package;
}

static struct dwarf_unit *
try_package (struct split_finder *finder, const struct dwarf_unit *skeleton)
{
  if (!finder->sought_package)
    finder->package = find_package (finder, skeleton->dwarf->file);
  finder->sought_package = true;
  struct dwarf *dwarf
      = finder->package ? package_part (finder->package, skeleton) : NULL;
  return dwarf ? take_unit (dwarf) : NULL;
}

struct dwarf_unit *
split_unit_open (struct split_finder *finder,
                 const struct dwarf_unit *skeleton)
{
  const struct dwarf_value *values = skeleton->root.values;
  const char *name = dwarf_string (skeleton, values[ATTR_DWO_NAME]);
  struct elf_file *file = skeleton->dwarf->file;
  if (!name || !may_follow_links (file))
    return NULL;
  const char *folder = dwarf_string (skeleton, values[ATTR_COMP_DIR]);
  struct dwarf_unit *unit = try_package (finder, skeleton);
  if (!unit)
    unit = try_file (skeleton, *name == '/' || !folder
                                   ? xstrdup (name)
                                   : xasprintf ("%s/%s", folder, name));
  if (!unit)
    unit = try_file (skeleton,
                     xasprintf ("%.*s%s",
                                (int)(basename (file->path) - file->path),
                                file->path, basename (name)));
  for (size_t i = 0; !unit && i < finder->search.count; i++)
    unit = try_file (skeleton, xasprintf ("%s/%s", finder->search.folders[i],
                                          basename (name)));
  if (!unit)
    unit = try_opened (skeleton, open_kept (file, skeleton->split_id));
  if (unit)
    keep_unit (finder, unit);
  else
    warn_of_missing_part (file, name);
  return unit;
}

void
split_unit_close (const struct split_finder *finder, struct dwarf_unit *unit)
{
  if (!unit)
    return;
  struct elf_file *file = unit->dwarf->file;
  dwarf_free (unit->dwarf);
  if (file != finder->package)
    elf_close (file);
}

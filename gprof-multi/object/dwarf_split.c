#include "gprof-multi/object/dwarf_split.h"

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

/* The unit of SKELETON's build in the file at PATH, which this frees.  */
static struct dwarf_unit *
try_file (const struct dwarf_unit *skeleton, char *path)
{
  const char *problem;
  struct elf_file *file = elf_open (path, &problem);
  free (path);
  if (!file)
    return NULL;
  struct dwarf *dwarf = dwarf_new (file, NULL, skeleton);
  for (size_t i = 0; i < dwarf->units.count; i++)
    {
      struct dwarf_unit *unit = &dwarf->units.items[i];
      if (unit->root.tag == TAG_COMPILE_UNIT
          && unit->split_id == skeleton->split_id)
        {
          complete_root (unit, skeleton);
          return unit;
        }
    }
  dwarf_free (dwarf);
  elf_close (file);
  return NULL;
}

struct dwarf_unit *
split_unit_open (const struct dwarf_unit *skeleton,
                 const struct search_path *search)
{
  const struct dwarf_value *values = skeleton->root.values;
  const char *name = dwarf_string (skeleton, values[ATTR_DWO_NAME]);
  struct elf_file *file = skeleton->dwarf->file;
  if (!name || !may_follow_links (file))
    return NULL;
  const char *folder = dwarf_string (skeleton, values[ATTR_COMP_DIR]);
  struct dwarf_unit *unit = try_file (
      skeleton, *name == '/' || !folder ? xstrdup (name)
                                        : xasprintf ("%s/%s", folder, name));
  for (size_t i = 0; !unit && i < search->count; i++)
    unit = try_file (skeleton,
                     xasprintf ("%s/%s", search->folders[i], basename (name)));
  if (!unit)
    warn_of_missing_part (file, name);
  return unit;
}

void
split_unit_close (struct dwarf_unit *unit)
{
  if (!unit)
    return;
  struct elf_file *file = unit->dwarf->file;
  dwarf_free (unit->dwarf);
  elf_close (file);
}

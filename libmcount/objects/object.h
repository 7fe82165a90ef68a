/* One build at one address.  A struct object is never freed, and stands for
   the same for good, so its address is a sound key for a cache.  */

#ifndef LIBMCOUNT_OBJECTS_OBJECT_H
#define LIBMCOUNT_OBJECTS_OBJECT_H

#include "gmon/format.h"
#include "unwind/search_table.h"

#include <stdbool.h>
#include <stdint.h>

enum object_state
{
  OBJECT_LOADED,
  OBJECT_CLOSING, /* It may be unmapped at any moment.  */
  OBJECT_GONE
};

struct object
{
  uintptr_t start; /* The span of its executable segments.  */
  uintptr_t end;
  struct unwind_tables tables;
  gmon_ref ref;     /* 0 if it is not in the profile.  */
  bool is_runtime;  /* It is this module, or stubs that it made.  */
  bool is_cached;   /* Some thread's cache may hold an arc of it.  */
  bool has_image;   /* The profile has a copy of it.  */
  bool is_go;       /* Go's linker made it.  */
  bool is_packaged; /* Its file is in one of the system's folders.  */
  bool is_fleeting; /* Its file is gone, or likely to go.  */
  enum object_state state;
  int pins;
  long link_namespace;
  const char *path;
  const char *real_path; /* NULL if it is PATH, or unknown.  */
  const ElfW (Dyn) * dynamic_entries;
  struct gmon_object *record;
  const ElfW (Ehdr) * header;
  struct stub_area *stubs; /* If it is made of those.  */
  struct gmon_object facts;
  struct object *next;
  struct object *next_unloaded;
};

static inline bool
object_holds (const struct object *object, uintptr_t address)
{
  return object && address >= object->start && address < object->end;
}

#endif

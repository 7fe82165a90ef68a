/* The objects that the program has loaded.  Looking one up may run in a
   signal handler: it takes no lock and never waits.  A struct object is never
   freed, and stands for one build at one address for good, so its address is
   a sound key for a cache.  */

#ifndef LIBMCOUNT_OBJECTS_OBJECTS_H
#define LIBMCOUNT_OBJECTS_OBJECTS_H

#include "gmon/format.h"
#include "unwind/search_table.h"

#include <stdbool.h>
#include <stdint.h>

enum
{
  MAX_LOADED_OBJECTS = 16384
};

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
  gmon_ref ref;    /* 0 if it is not in the profile.  */
  bool is_runtime; /* It is this module, or stubs that it made.  */
  bool is_cached;  /* Some thread's cache may hold an arc of it.  */
  bool has_image;  /* The profile has a copy of it.  */
  bool is_go;      /* Go's linker made it.  */
  enum object_state state;
  int pins;
  long link_namespace;
  const char *path;
  const ElfW (Ehdr) * header;
  struct stub_area *stubs; /* If it is made of those.  */
  struct gmon_object facts;
  struct object *next;
};

/* The object whose code holds ADDRESS, or NULL.  */
struct object *object_at (uintptr_t address);

static inline bool
object_holds (const struct object *object, uintptr_t address)
{
  return object && address >= object->start && address < object->end;
}

/* Keep OBJECT mapped until object_unpin; false if it is being unloaded.  The
   caller has all signals blocked.  */
bool object_pin (struct object *object);
void object_unpin (struct object *object);

/* The rest runs under the loader's lock, or in a process with one thread.  */

/* Register the object that MODEL describes; return it or NULL.  */
struct object *objects_add (const struct object *model);

/* The loader has run the destructors of COOKIE: a struct object, or anything
   else for an object that was not registered.  */
void objects_close (const void *cookie);

/* The loader is at rest: forget the closed objects that it has unmapped.  At
   exit it closes all and unmaps none.  */
void objects_settle (void);

void objects_forget_parent (void);
void objects_start_file (void);

#endif

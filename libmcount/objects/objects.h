/* The objects that the program has loaded.  Looking one up may run in a
   signal handler: it takes no lock and never waits.  */

#ifndef LIBMCOUNT_OBJECTS_OBJECTS_H
#define LIBMCOUNT_OBJECTS_OBJECTS_H

#include "libmcount/objects/object.h"

enum
{
  MAX_LOADED_OBJECTS = 16384
};

/* The object whose code holds ADDRESS, or NULL.  */
struct object *object_at (uintptr_t address);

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

/* The process is about to end.  Any thread may call this.  */
void objects_finish_file (void);

#endif

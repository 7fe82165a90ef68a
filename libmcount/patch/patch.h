/* GMON_COUNT: counting the calls in code that was built without hooks.  When
   an object has been mapped, and before any of its code runs, its calls are
   led through stubs that count them.  docs/counting.md explains the design.
   Only x86-64 has it; elsewhere these functions do nothing.  */

#ifndef LIBMCOUNT_PATCH_PATCH_H
#define LIBMCOUNT_PATCH_PATCH_H

#include "libmcount/objects/dynamic.h"

/* Call this once the settings are read.  Every new thread or process will
   first call CHECK_FORK, which starts a forked child's profile.  */
void patch_init (void (*check_fork) (void));

/* Every object comes here from the loader, before its symbols are changed.
   NAME is the loader's.  OBJECT may be null.  */
void patch_object (const struct dynamic *dynamic, struct object *object,
                   const char *name);

bool patch_is_counting (const struct object *object);

/* Where to call FUNCTION, which OBJECT exports, so that the call is not
   counted.  0 if none of its calls are.  */
uintptr_t patch_past_counting (const struct object *object,
                               uintptr_t function);

/* Count into a new profile, which has its objects.  The process has one
   thread, and signals are blocked.  */
void patch_start_file (void);

/* The address space is to stay under LIMIT bytes from now on: give back most
   of what is reserved for the counters of objects that are yet to come.  */
void patch_fit_limit (uint64_t limit);

/* Handle a SIGBUS at ADDRESS if it is a counter whose file was cut short.  */
bool patch_survive_fault (const void *address);

#endif

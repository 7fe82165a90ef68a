/* The globs of GMON_LIBCALLS, and telling the user which of them
   matched no library.  */

#ifndef LIBMCOUNT_COUNT_CHOSEN_OBJECTS_H
#define LIBMCOUNT_COUNT_CHOSEN_OBJECTS_H

#include <stdbool.h>

/* Split the setting, before any library is loaded.  */
void chosen_objects_init (void);

/* Whether any pattern matches NAME, which is a library's.  This and the next
   run under the loader's lock.  */
bool is_chosen_object (const char *name);

/* The library NAME matched, but the system refused it stubs.  */
void chosen_object_failed (const char *name);

/* Put notes in a new profile.  Signals are blocked, here and below.  */
void chosen_objects_start_file (void);

/* Say the same on standard error, once, when the process exits.  */
void chosen_objects_report (void);

#endif

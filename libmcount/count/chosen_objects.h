/* The globs of GMON_LIBCALLS, and telling the user which of them were in
   vain.  */

#ifndef LIBMCOUNT_COUNT_CHOSEN_OBJECTS_H
#define LIBMCOUNT_COUNT_CHOSEN_OBJECTS_H

#include <stdbool.h>

/* Split the setting, before any library is loaded.  */
void patterns_init (void);

/* Whether any pattern matches NAME, which is a library's.  This and the next
   run under the loader's lock.  */
bool patterns_match (const char *name);

/* The library NAME matched, but the system refused it stubs.  */
void patterns_note_failure (const char *name);

/* Put notes in a new profile.  Signals are blocked, here and below.  */
void patterns_start_file (void);

/* Say the same on standard error, once, when the process exits.  */
void patterns_report (void);

#endif

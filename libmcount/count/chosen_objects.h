/* The globs of GMON_LIBCALLS and GMON_COUNT, and telling the user what became
   of them.  */

#ifndef LIBMCOUNT_COUNT_CHOSEN_OBJECTS_H
#define LIBMCOUNT_COUNT_CHOSEN_OBJECTS_H

#include <stdbool.h>

enum counting_way
{
  AT_SYMBOLS,
  BY_PATCHING
};

/* Split the settings, before any library is loaded.  */
void chosen_objects_init (void);

/* Whether a pattern for WAY matches the last part of either name.  This and
   the next two run under the loader's lock.  */
bool is_chosen_object (enum counting_way way, const char *path,
                       const char *other_name);

/* The library NAME matched, but the system refused it stubs.  */
void chosen_object_failed (const char *name);

/* Put WORDS, which end with NULL, in this profile and in those of forked
   children.  There need not be a profile yet.  */
void chosen_objects_note (const char *const *words);

/* Put notes in a new profile.  Signals are blocked, here and below.  */
void chosen_objects_start_file (void);

/* Say on standard error which patterns were in vain, once, when the process
   exits.  */
void chosen_objects_report (void);

#endif

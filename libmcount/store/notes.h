/* Telling the user about trouble.  Callers have signals blocked.  */

#ifndef LIBMCOUNT_NOTES_H
#define LIBMCOUNT_NOTES_H

#include "libmcount/base/text.h"
#include "libmcount/store/store.h"

/* Remember which file standard error is.  Nothing is written to descriptor 2
   once it is another.  */
void notes_init (void);

/* Set room aside in a new profile for the complaint that it is full.  */
void notes_start_file (struct store *store);

/* Put the strings together as a note in the profile; return it or NULL.  */
#define NOTE(...) add_note (&own_store, WORDS (__VA_ARGS__))
struct gmon_note *add_note (struct store *store, const char *const *words);

/* Put them together as one line on standard error.  */
#define SAY(...) say (WORDS (__VA_ARGS__))
void say (const char *const *words);

/* Keep them in the room set aside; the second says them too.  These take no
   lock.  */
void keep_complaint (struct store *store, const char *const *words);
void complain (struct store *store, const char *const *words);

#endif

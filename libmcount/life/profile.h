/* Creating this process's profile, and telling the user of processes that get
   none.  */

#ifndef LIBMCOUNT_LIFE_PROFILE_H
#define LIBMCOUNT_LIFE_PROFILE_H

#include <stdbool.h>

/* Start a profile in own_store, in place of the parent's.  Signals are
   blocked.  */
void profile_open (void);

/* Write it out, if its file could not be mapped.  Signals are blocked.  */
void profile_flush (void);

/* Delete the profile, since the program is about to be started anew.  Return
   whether there was one.  */
bool profile_discard (void);

/* The program PATH is about to be executed.  If it will not be able to create
   a profile, say so in this one.  This may run in a vfork child.  */
void profile_check_successor (const char *path);

#endif

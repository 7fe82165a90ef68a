/* The title that a server gives a process for ps, by overwriting its
   arguments.  Signals are blocked.  */

#ifndef LIBMCOUNT_OBJECTS_TITLE_H
#define LIBMCOUNT_OBJECTS_TITLE_H

void title_start_file (void);

/* Put the title into the profile if it has changed.  This is cheap, and may
   run in a signal handler or on the observer.  */
void title_refresh (void);

#endif

/* What would supply the names that an object lacks.  */

#ifndef GPROF_MULTI_ADVICE_H
#define GPROF_MULTI_ADVICE_H

/* A step for the object at PATH, as a new string that can follow a semicolon.
   This may run the system's package manager.  */
char *advice_for_names (const char *path);

#endif

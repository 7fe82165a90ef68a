/* Starting the program anew with another environment, for what only ld.so's
   own settings can cure.  This is sound until the libraries are relocated,
   since none of the program's code has run.  These return only on failure.  */

#ifndef AUDIT_RESTART_H
#define AUDIT_RESTART_H

/* Restart with MORE added to the list in the variable NAME.  */
void restart_adding (const char *name, const char *more);

/* Say WHY, and restart without this module.  */
void restart_unprofiled (const char *why);

#endif

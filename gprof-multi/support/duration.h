/* Lengths of time as people type them.  */

#ifndef GPROF_MULTI_DURATION_H
#define GPROF_MULTI_DURATION_H

#include <stdbool.h>

/* Completes a message about a text that parse_duration refuses.  */
#define DURATION_EXAMPLES "a time such as 800ms, 1.5s, 5m or 2h"

/* Read a number and a unit; without one it is seconds.  Print nothing.  */
bool parse_duration (const char *text, double *seconds);

#endif

/* Long command lines in a few columns, so that they can still be told apart.
 */

#ifndef GPROF_MULTI_REPORT_BRIEF_COMMANDS_H
#define GPROF_MULTI_REPORT_BRIEF_COMMANDS_H

#include "gprof-multi/support/memory.h"

/* Each of the COUNT COMMANDS as printable text of at most COLUMNS, which is at
   least 20.  One that is too long keeps its program's name and the arguments
   that the fewest other commands of that program have.  */
string_list brief_commands (const char *const *commands, size_t count,
                            size_t columns);

#endif

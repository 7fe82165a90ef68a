/* Words for commands that a report suggests.  */

#ifndef GPROF_MULTI_QUOTE_H
#define GPROF_MULTI_QUOTE_H

/* A new string that a shell takes as the one word TEXT.  */
char *shell_quote (const char *text);

#endif

/* Arguments that come from a file, as @FILE, and those that are times.  */

#ifndef GPROF_MULTI_CLI_ARGUMENTS_H
#define GPROF_MULTI_CLI_ARGUMENTS_H

#include "gprof-multi/load/request.h"

/* Append a copy of WORD to WORDS or, for @FILE, the words in FILE.  Those are
   separated by white space, may be quoted with ', " or \, and may be @FILE
   in turn.  False after a message.  */
bool arguments_add (string_list *words, const char *word);

/* Read TEXT as a length of time, or if it MAY_BE_CLOCK as a local time of day
   too, with or without a date.  Print nothing.  */
bool parse_moment (const char *text, bool may_be_clock, struct moment *moment);

#endif

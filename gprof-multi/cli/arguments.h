/* Arguments that come from a file: @FILE.  */

#ifndef GPROF_MULTI_CLI_ARGUMENTS_H
#define GPROF_MULTI_CLI_ARGUMENTS_H

#include "gprof-multi/support/memory.h"

/* Append a copy of WORD to WORDS or, for @FILE, the words in FILE.  Those are
   separated by white space, may be quoted with ', " or \, and may be @FILE
   in turn.  False after a message.  */
bool arguments_add (string_list *words, const char *word);

#endif

/* Advice for programs whose code is interpreted or generated.  */

#ifndef GPROF_MULTI_REPORT_RUNTIME_ADVICE_H
#define GPROF_MULTI_REPORT_RUNTIME_ADVICE_H

#include "gprof-multi/model/profile.h"

/* The percentage of a run from which a gap is worth a sentence.  */
#define MUCH 10

bool has_object (const struct profile *profile, const char *path);
bool has_note_on (const struct profile *profile, const char *topic);

/* Add to ADVICE the flags that would name such code or make its stacks whole,
   unless the command or the profile shows that they were given.  */
void advise_on_runtimes (string_list *advice, const struct profile *profile);

/* Whether the program is written in Go.  */
bool is_go_program (const struct profile *profile);

#endif

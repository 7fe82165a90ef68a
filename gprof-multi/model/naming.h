/* The naming pass: from addresses to locations, and from functions to their
   sources.  It asks each object's source of names, which need not be an ELF
   file, so that analyses and reports have no need to.  */

#ifndef GPROF_MULTI_MODEL_NAMING_H
#define GPROF_MULTI_MODEL_NAMING_H

#include "gprof-multi/model/profile.h"

/* The location of ADDRESS, which lies in the code of FUNCTION; added if it is
   new.  If the profile has inlines, it is that of the innermost function.  */
uint32_t profile_locate (struct profile *profile, uint32_t function,
                         uint64_t address);

/* The stack in which CALLER has called FUNCTION, which is at ADDRESS.  */
struct stack profile_push (struct profile *profile, struct stack caller,
                           uint32_t function, uint64_t address);

/* Count CALLS of CALLEE from ADDRESS in the code of CALLER.  */
void profile_count (struct profile *profile, uint32_t caller, uint64_t address,
                    uint32_t callee, uint64_t calls, enum counting counting);

/* Count CALLS of the copy of CALLEE that was inlined at ADDRESS.  */
void profile_count_inlined (struct profile *profile, uint32_t caller,
                            uint64_t address, uint32_t callee, uint64_t calls);

/* The functions whose sources are looked up.  Reading DWARF takes time.  */
enum sources
{
  SOURCES_NONE,
  SOURCES_OF_STATICS, /* The static functions of executables.  */
  SOURCES_ALL
};

void profile_find_sources (struct profile *profile, enum sources wanted);

#endif

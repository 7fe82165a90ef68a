/* Which objects and functions of two profiles are the same, by name.  */

#ifndef GPROF_MULTI_MATCH_H
#define GPROF_MULTI_MATCH_H

#include "gprof-multi/model/profile.h"

enum side
{
  OLD,
  NEW,
  SIDES
};

/* OBJECTS[SIDE][I] is the partner, in the other profile, of that side's
   object I, or NO_INDEX.  FUNCTIONS is alike.  */
struct matching
{
  const struct profile *profiles[SIDES];
  uint32_t *objects[SIDES];
  uint32_t *functions[SIDES];
  struct demangler *demangler; /* Only while they are being matched.  */
};

struct matching match_profiles (const struct profile *old,
                                const struct profile *new);
void matching_free (struct matching *matching);

/* Whether the other profile could know FUNCTION at all.  It cannot if the
   builds differ and one of them has no name for it.  */
bool can_be_matched (const struct matching *matching, enum side side,
                     uint32_t function);

#endif

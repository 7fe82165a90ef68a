/* Deciding which functions of a scanned object are counted, and how.  A
   function is counted only if every way into it will pass a stub.  */

#ifndef LIBMCOUNT_PATCH_X86_64_PLAN_H
#define LIBMCOUNT_PATCH_X86_64_PLAN_H

#include "libmcount/patch/x86_64/scan.h"

/* Mark the parts that are counted, say what their stubs carry, and keep the
   sites that lead to them and the hooks inside them.  Unless MAY_MOVE_CALLS,
   no stub pushes a return address, which a shadow stack would not know.  */
void plan_counting (struct scan *scan, bool may_move_calls);

#endif

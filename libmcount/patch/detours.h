/* A signal may interrupt one of the stubs of GMON_COUNT.  Neither the unwinder
   nor the program knows them, so while a handler runs, its context is made to
   show the same point of the original code.  */

#ifndef LIBMCOUNT_PATCH_DETOURS_H
#define LIBMCOUNT_PATCH_DETOURS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

struct detour
{
  uintptr_t shown_pc;
  uintptr_t shown_sp;
  uintptr_t real_pc;
  uintptr_t real_sp;
  unsigned
      borrowed; /* How many of the program's registers the stub is using.  */
  uintptr_t scratch[2]; /* What it has in them.  */
};

void detour_hide (struct detour *detour, ucontext_t *context);

/* Undo that.  If the handler has sent the context elsewhere, it goes there. */
void detour_restore (const struct detour *detour, ucontext_t *context);

#endif

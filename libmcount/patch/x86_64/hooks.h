/* The routines of hooks.S, and what they share with C.  */

#ifndef LIBMCOUNT_PATCH_X86_64_HOOKS_H
#define LIBMCOUNT_PATCH_X86_64_HOOKS_H

/* Each of the program's signal handlers has a trampoline of its own for good,
   so that setting an action stays one step, also in a child of vfork.  */
#define MOST_HANDLERS 256
#define TRAMPOLINE_SIZE 16

/* The room that a trampoline has on the stack for a struct detour.  */
#define DETOUR_ROOM 64

#ifndef __ASSEMBLER__

#include "libmcount/patch/detours.h"

#include <signal.h>

void hook_entry (void);
void hook_system_call (void);
void hook_cloned (void);
void handler_trampolines (void);

extern void *wrapped_handlers[MOST_HANDLERS];

/* Whether a handler that gets CONTEXT must run between detour_hide and
   detour_restore.  */
bool needs_detour (const ucontext_t *context);

void detour_hide_from_handler (struct detour *detour, ucontext_t *context,
                               siginfo_t *info);

/* Make the system call rt_sigaction or arch_prctl for the program.  */
long watched_call (long a, long b, long c, long d, long number);

#endif
#endif

/* A system call that a signal has interrupted, on x86-64.  */

#ifndef LIBMCOUNT_SIGNALS_X86_64_INTERRUPTED_H
#define LIBMCOUNT_SIGNALS_X86_64_INTERRUPTED_H

#include "libmcount/base/kernel.h"

#include <ucontext.h>

static inline uintptr_t
arch_interrupted_pc (const ucontext_t *context)
{
  return context->uc_mcontext.gregs[REG_RIP];
}

/* The syscall instruction leaves its return address in %rcx.  */
static inline bool
arch_call_was_interrupted (const ucontext_t *context)
{
  const greg_t *registers = context->uc_mcontext.gregs;
  return registers[REG_RAX] == -EINTR
         && registers[REG_RCX] == registers[REG_RIP];
}

#endif

/* A system call that a signal has interrupted, on aarch64.  */

#ifndef LIBMCOUNT_SIGNALS_AARCH64_INTERRUPTED_H
#define LIBMCOUNT_SIGNALS_AARCH64_INTERRUPTED_H

#include "libmcount/base/kernel.h"

#include <ucontext.h>

static inline uintptr_t
arch_interrupted_pc (const ucontext_t *context)
{
  return context->uc_mcontext.pc;
}

static inline bool
arch_call_was_interrupted (const ucontext_t *context)
{
  const uint32_t svc = 0xd4000001;
  uintptr_t end = arch_interrupted_pc (context);
  return (long)context->uc_mcontext.regs[0] == -EINTR && is_readable (end - 8)
         && *(const uint32_t *)(end - 4) == svc;
}

#endif

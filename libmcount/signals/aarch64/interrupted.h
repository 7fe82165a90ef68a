/* What a signal has interrupted, and the frame that describes it, on aarch64.
   x86_64/interrupted.h explains each function.  */

#ifndef LIBMCOUNT_SIGNALS_AARCH64_INTERRUPTED_H
#define LIBMCOUNT_SIGNALS_AARCH64_INTERRUPTED_H

#include "libmcount/base/kernel.h"

#include <signal.h>
#include <stddef.h>
#include <ucontext.h>

enum
{
  ARCH_RED_ZONE = 0
};

static inline uintptr_t
arch_interrupted_pc (const ucontext_t *context)
{
  return context->uc_mcontext.pc;
}

static inline uintptr_t
arch_interrupted_sp (const ucontext_t *context)
{
  return context->uc_mcontext.sp;
}

static inline bool
arch_is_signal_frame (const char *frame, const siginfo_t *info,
                      const ucontext_t *context)
{
  return (const char *)info == frame
         && (const void *)context == (const void *)(info + 1);
}

/* Registers that do not fit into the context, such as large SVE vectors, lie
   behind it, and one of its records points to them.  */
static inline void
arch_relocate_frame (ucontext_t *context, ptrdiff_t shift)
{
  const uint32_t extra_magic = 0x45585401;
  struct __attribute__ ((may_alias)) record
  {
    uint32_t magic;
    uint32_t size;
    uint64_t pointer;
  } *record = (void *)context->uc_mcontext.__reserved;
  for (; record->magic; record = (void *)((char *)record + record->size))
    if (record->magic == extra_magic)
      record->pointer += shift;
}

/* Whether the instruction before END is "svc 0".  */
static inline bool
arch_follows_call (uintptr_t end)
{
  return is_readable ((end - 4) & -8)
         && *(const uint32_t *)(end - 4) == 0xd4000001;
}

static inline bool
arch_is_in_call (const ucontext_t *context)
{
  uintptr_t pc = arch_interrupted_pc (context);
  return arch_follows_call (pc) || arch_follows_call (pc + 4);
}

static inline bool
arch_call_was_interrupted (const ucontext_t *context)
{
  return (long)context->uc_mcontext.regs[0] == -EINTR
         && arch_follows_call (arch_interrupted_pc (context));
}

static inline long
arch_call_number (const ucontext_t *context)
{
  return (long)context->uc_mcontext.regs[8];
}

static inline bool
arch_call_may_be (const ucontext_t *context, unsigned number)
{
  return arch_call_number (context) == number;
}

static inline long
arch_call_argument (const ucontext_t *context, int index)
{
  return (long)context->uc_mcontext.regs[index];
}

#endif

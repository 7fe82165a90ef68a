/* What a signal has interrupted, and the frame that describes it, on x86-64.
 */

#ifndef LIBMCOUNT_SIGNALS_X86_64_INTERRUPTED_H
#define LIBMCOUNT_SIGNALS_X86_64_INTERRUPTED_H

#include "libmcount/base/kernel.h"

#include <signal.h>
#include <stddef.h>
#include <ucontext.h>

enum
{
  /* What a function may use below its stack pointer.  */
  ARCH_RED_ZONE = 128
};

static inline uintptr_t
arch_interrupted_pc (const ucontext_t *context)
{
  return context->uc_mcontext.gregs[REG_RIP];
}

static inline uintptr_t
arch_interrupted_sp (const ucontext_t *context)
{
  return context->uc_mcontext.gregs[REG_RSP];
}

/* Whether a handler that began with the stack pointer FRAME was called by the
   kernel, and not by another handler.  */
static inline bool
arch_is_signal_frame (const char *frame, const siginfo_t *info,
                      const ucontext_t *context)
{
  (void)info;
  return (const char *)context == frame + 8;
}

/* Mend the pointers in CONTEXT, whose frame has been moved by SHIFT bytes.  */
static inline void
arch_relocate_frame (ucontext_t *context, ptrdiff_t shift)
{
  if (context->uc_mcontext.fpregs)
    context->uc_mcontext.fpregs
        = (void *)((char *)context->uc_mcontext.fpregs + shift);
}

/* The end of the instruction by which the thread has just been in a system
   call, or 0.  That instruction leaves its end in %rcx.  The kernel sets the
   thread back to it if the call is to be restarted.  */
static inline uintptr_t
arch_call_end (uintptr_t pc, uintptr_t rcx)
{
  return rcx == pc || rcx == pc + 2 ? rcx : 0;
}

static inline bool
arch_is_in_call (const ucontext_t *context)
{
  return arch_call_end (arch_interrupted_pc (context),
                        context->uc_mcontext.gregs[REG_RCX]);
}

static inline bool
arch_call_was_interrupted (const ucontext_t *context)
{
  const greg_t *registers = context->uc_mcontext.gregs;
  return registers[REG_RAX] == -EINTR
         && registers[REG_RCX] == registers[REG_RIP];
}

/* The number of the system call that ends at END, or -1.  The result has
   replaced the number, so it is known only if the code sets %eax to a constant
   just before, with at most "mov N(%rsp), %edi" between.  */
static inline long
arch_call_number_at (uintptr_t end)
{
  const uint8_t *call = (const uint8_t *)end - 2;
  if (!is_readable (end - 11) || !is_readable (end - 8) || call[0] != 0x0f
      || call[1] != 0x05)
    return -1;
  if (call[-4] == 0x8b && call[-3] == 0x7c && call[-2] == 0x24)
    call -= 4;
  if (call[-5] == 0xb8 && !call[-2] && !call[-1])
    return call[-4] | call[-3] << 8;
  return call[-2] == 0x31 && call[-1] == 0xc0 ? 0 : -1;
}

/* These are for a CONTEXT that is in a system call.  */

static inline long
arch_call_number (const ucontext_t *context)
{
  const greg_t *registers = context->uc_mcontext.gregs;
  return registers[REG_RCX] == registers[REG_RIP]
             ? arch_call_number_at (registers[REG_RCX])
             : registers[REG_RAX];
}

/* Whether the code shortly before the call loads NUMBER into a register.  A
   compiler puts that anywhere among the loads of the arguments.  */
static inline bool
arch_call_may_be (const ucontext_t *context, unsigned number)
{
  enum
  {
    REACH = 96
  };
  const uint8_t *end = (const uint8_t *)arch_interrupted_pc (context);
  if (!is_readable ((uintptr_t)end - REACH)
      || !is_readable ((uintptr_t)end - 8))
    return false;
  for (const uint8_t *code = end - REACH; code + 5 < end; code++)
    if ((code[0] & 0xf8) == 0xb8
        && (unsigned)(code[1] | code[2] << 8) == number && !code[3]
        && !code[4])
      return true;
  return false;
}

/* INDEX is from 1 to 3.  */
static inline long
arch_call_argument (const ucontext_t *context, int index)
{
  static const int registers[] = { REG_RDI, REG_RSI, REG_RDX, REG_R10 };
  return context->uc_mcontext.gregs[registers[index]];
}

#endif

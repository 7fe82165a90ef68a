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

/* The result has replaced the number, which is known only if the code reads
   "mov $NUMBER, %eax; syscall", with at most "mov N(%rsp), %edi" between.
   Otherwise this gives -1.  */
static inline long
arch_call_number (const ucontext_t *context)
{
  const uint8_t *call = (const uint8_t *)arch_interrupted_pc (context) - 2;
  if (!is_readable ((uintptr_t)call - 9) || call[0] != 0x0f || call[1] != 0x05)
    return -1;
  bool has_load = call[-4] == 0x8b && call[-3] == 0x7c && call[-2] == 0x24;
  const uint8_t *code = call - (has_load ? 9 : 5);
  return code[0] != 0xb8 || code[3] || code[4] ? -1 : code[1] | code[2] << 8;
}

/* INDEX is from 1 to 3.  */
static inline long
arch_call_argument (const ucontext_t *context, int index)
{
  static const int registers[] = { REG_RDI, REG_RSI, REG_RDX, REG_R10 };
  return context->uc_mcontext.gregs[registers[index]];
}

static inline void
arch_set_call_result (ucontext_t *context, long result)
{
  context->uc_mcontext.gregs[REG_RAX] = result;
}

static inline void
arch_repeat_call (ucontext_t *context, long number)
{
  context->uc_mcontext.gregs[REG_RAX] = number;
  context->uc_mcontext.gregs[REG_RIP] -= 2;
}

#endif

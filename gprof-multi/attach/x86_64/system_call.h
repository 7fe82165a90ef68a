/* Recognising a system call in a sample of x86-64.  */

#ifndef GPROF_MULTI_ATTACH_X86_64_SYSTEM_CALL_H
#define GPROF_MULTI_ATTACH_X86_64_SYSTEM_CALL_H

#include "gmon/format.h"
#include "libmcount/signals/x86_64/interrupted.h"

enum
{
  CODE_BEFORE_CALL = 11
};

/* Whether a thread with REGISTERS, whose code up to its program counter ends
   at END, entered the kernel by a system call.  That instruction leaves its
   end in %rcx.  Set *NUMBER, which may be unknown.  */
static inline bool
arch_is_system_call (const uintptr_t *registers, const uint8_t *end,
                     uint32_t *number)
{
  if (registers[2] != registers[16] || end[-2] != 0x0f || end[-1] != 0x05)
    return false;
  long found = arch_call_number_at ((uintptr_t)end);
  *number = found < 0 ? GMON_UNKNOWN_SYSTEM_CALL : (uint32_t)found;
  return true;
}

#endif

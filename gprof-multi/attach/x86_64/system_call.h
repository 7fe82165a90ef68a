/* Recognising a system call in a sample of x86-64.  */

#ifndef GPROF_MULTI_ATTACH_X86_64_SYSTEM_CALL_H
#define GPROF_MULTI_ATTACH_X86_64_SYSTEM_CALL_H

#include "gmon/format.h"

#include <stdbool.h>

enum
{
  CODE_BEFORE_CALL = 7
};

/* Whether a thread with REGISTERS, whose code up to its program counter ends
   at END, entered the kernel by a system call.  That instruction leaves its
   end in %rcx.  The kernel has overwritten %rax, so *NUMBER is known only if
   the code has just set it to a constant.  */
static inline bool
arch_is_system_call (const uintptr_t *registers, const uint8_t *end,
                     uint32_t *number)
{
  if (registers[2] != registers[16] || end[-2] != 0x0f || end[-1] != 0x05)
    return false;
  *number = end[-7] == 0xb8 && !end[-4] && !end[-3]
                ? (uint32_t)(end[-6] | end[-5] << 8)
            : end[-4] == 0x31 && end[-3] == 0xc0 ? 0
                                                 : GMON_UNKNOWN_SYSTEM_CALL;
  return true;
}

#endif

/* Recognising a system call in a sample of aarch64.  */

#ifndef GPROF_MULTI_ATTACH_AARCH64_SYSTEM_CALL_H
#define GPROF_MULTI_ATTACH_AARCH64_SYSTEM_CALL_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum
{
  CODE_BEFORE_CALL = 4
};

/* Whether a thread with REGISTERS, whose code up to its program counter ends
   at END, entered the kernel by svc #0.  Its *NUMBER is still in x8.  */
static inline bool
arch_is_system_call (const uintptr_t *registers, const uint8_t *end,
                     uint32_t *number)
{
  if (memcmp (end - 4, "\x01\x00\x00\xd4", 4) != 0)
    return false;
  *number = (uint32_t)registers[8];
  return true;
}

#endif

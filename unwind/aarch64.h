/* Calls and jumps among aarch64 instructions, for the unwinder and, on any
   host, the reporter.  */

#ifndef UNWIND_AARCH64_H
#define UNWIND_AARCH64_H

#include <stdbool.h>
#include <stdint.h>

/* bl and blr.  */
static inline bool
aarch64_is_call (uint32_t word)
{
  return word >> 26 == 0x25 || (word & 0xfeff0000) == 0xd63f0000;
}

/* b and bl.  */
static inline bool
aarch64_is_direct (uint32_t word)
{
  return (word & 0x7c000000) == 0x14000000;
}

/* Where such an instruction at ADDRESS leads.  */
static inline uint64_t
aarch64_target (uint32_t word, uint64_t address)
{
  return address + (uint64_t)((int32_t)(word << 6) / 16);
}

#endif

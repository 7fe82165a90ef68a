/* Writing stubs, and finding the addresses that code takes, on x86-64.  */

#include "libmcount/count/stub_code.h"

enum
{
  /* lea OFFSET(%rip), REGISTER: the opcode, a ModRM byte and the offset.  */
  LEA = 0x8d,
  MODRM_MODE_BITS = 0xc7,
  MODRM_RIP = 0x05,
  LEA_SIZE = 6,
  REX_W = 0x48,
  REX_W_BITS = 0xf8,
  BLOCK = 64,
  READ_AHEAD = 2048
};

void
arch_write_stub (uint8_t *code, const struct stub_slot *slot)
{
  static const uint8_t model[STUB_SIZE] = {
    0x4c, 0x8d, 0x1d, 0, 0, 0, 0, /* lea SLOT(%rip), %r11 */
    0xff, 0x25, 0,    0, 0, 0,    /* jmp *HOOK(%rip) */
    0xcc, 0xcc, 0xcc              /* int3 */
  };
  int32_t to_slot = (int32_t)((const uint8_t *)slot - (code + 7));
  int32_t to_hook = (int32_t)((const uint8_t *)&slot->hook - (code + 13));
  __builtin_memcpy (code, model, sizeof model);
  __builtin_memcpy (code + 3, &to_slot, sizeof to_slot);
  __builtin_memcpy (code + 9, &to_hook, sizeof to_hook);
}

static inline void
try_lea (const uint8_t *opcode, const struct address_search *search)
{
  int32_t offset;
  __builtin_memcpy (&offset, opcode + 2, sizeof offset);
  uintptr_t address = (uintptr_t)opcode + LEA_SIZE + offset;
  if (address - search->low <= search->high - search->low
      && (opcode[-1] & REX_W_BITS) == REX_W && opcode[0] == LEA
      && (opcode[1] & MODRM_MODE_BITS) == MODRM_RIP)
    search->found (search->context, address);
}

/* The loader calls us as it would any function, so the vector registers are
   free.  */
#define WITH_VECTORS __attribute__ ((target ("sse2")))

/* A bit for each of the BLOCK bytes at CODE that may be such an opcode.  */
WITH_VECTORS static inline uint64_t
likely_opcodes (const uint8_t *code)
{
  typedef char bytes __attribute__ ((vector_size (16), aligned (1)));
  uint64_t bits = 0;
#pragma GCC unroll 4
  for (size_t at = 0; at < BLOCK; at += sizeof (bytes))
    {
      bytes opcodes = *(const bytes *)(code + at);
      bytes modes = *(const bytes *)(code + at + 1) & (char)MODRM_MODE_BITS;
      bytes hits = (bytes)((opcodes == (char)LEA) & (modes == MODRM_RIP));
      bits |= (uint64_t)__builtin_ia32_pmovmskb128 (hits) << at;
    }
  return bits;
}

/* Every byte is tried as the start of an instruction.  */
WITH_VECTORS void
arch_find_addresses (const uint8_t *code, size_t size,
                     const struct address_search *search)
{
  size_t at = 1;
  for (; at + BLOCK + LEA_SIZE <= size; at += BLOCK)
    {
      __builtin_prefetch (code + at + READ_AHEAD);
      for (uint64_t bits = likely_opcodes (code + at); bits; bits &= bits - 1)
        try_lea (code + at + __builtin_ctzll (bits), search);
    }
  for (; at + LEA_SIZE <= size; at++)
    try_lea (code + at, search);
}

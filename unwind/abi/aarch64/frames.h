/* What the unwinder knows of aarch64.  Registers have their DWARF numbers.  */

#ifndef UNWIND_ABI_AARCH64_FRAMES_H
#define UNWIND_ABI_AARCH64_FRAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

enum
{
  FRAME_REGISTER = 29,
  RETURN_REGISTER = 30,
  STACK_REGISTER = 31,
  PC_REGISTER = 32,
  REGISTER_COUNT = 33,
  /* VG, which counts the 8-byte words of an SVE vector.  */
  VECTOR_SIZE_REGISTER = 46,
  /* x19 to x30.  */
  KEPT_REGISTERS = 0x7ff80000,
  CALL_PUSHES = 0,
  /* gcc puts a function's variables above its frame record.  */
  FRAME_RECORD_IS_ON_TOP = 0,
  FRAME_REGISTER_IS_RESERVED = 1,
  /* clang 14 describes a prologue only at its end, and no epilogue.  */
  UNDESCRIBED_REACH = 48,
  /* A siginfo_t comes first.  */
  SIGNAL_CONTEXT_OFFSET = 128
};

static const uint8_t call_lengths[] = { 4 };

/* mov x8, #SYS_rt_sigreturn; svc #0.  */
static const uint8_t signal_trampoline[]
    = { 0x68, 0x11, 0x80, 0xd2, 0x01, 0x00, 0x00, 0xd4 };
static const uint8_t signal_trampoline_steps[] = { 0, 4 };

/* Where a ucontext_t holds a register: sp and pc follow x30.  */
static inline size_t
context_offset (unsigned number)
{
  return offsetof (ucontext_t, uc_mcontext.regs) + number * sizeof (uint64_t);
}

/* Whether WORD is add x29, sp, #N.  */
static inline bool
is_frame_setup (uint32_t word)
{
  return (word & 0xffc003ff) == 0x910003fd;
}

/* xpaclri does nothing on a CPU that cannot sign addresses.  */
static inline uintptr_t
strip_signature (uintptr_t return_address)
{
  register uintptr_t x30 __asm__("x30") = return_address;
  __asm__("hint #7" : "+r"(x30));
  return x30;
}

#endif

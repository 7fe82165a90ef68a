/* What the unwinder knows of x86-64.  Registers have their DWARF numbers.  */

#ifndef UNWIND_ABI_X86_64_FRAMES_H
#define UNWIND_ABI_X86_64_FRAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

enum
{
  FRAME_REGISTER = 6,
  STACK_REGISTER = 7,
  PC_REGISTER = 16,
  RETURN_REGISTER = PC_REGISTER,
  REGISTER_COUNT = 17,
  /* No frame depends on the size of vectors.  */
  VECTOR_SIZE_REGISTER = 0xffff,
  /* %rbx, %rbp, %r12 to %r15 and the return address.  */
  KEPT_REGISTERS = 0x1f048,
  /* What a call puts on the stack.  */
  CALL_PUSHES = 8,
  /* Whether a frame pointer always lies two words below the caller's stack
     pointer.  */
  FRAME_RECORD_IS_ON_TOP = 1,
  /* Whether a function that saves the frame pointer also sets it.  */
  FRAME_REGISTER_IS_RESERVED = 0,
  /* How many bytes of a prologue or epilogue the unwind data may skip.  */
  UNDESCRIBED_REACH = 0,
  /* From the stack pointer in the signal trampoline to the ucontext_t.  */
  SIGNAL_CONTEXT_OFFSET = 0
};

/* The lengths that a call can have without its prefixes, likeliest first.  */
static const uint8_t call_lengths[] = { 5, 6, 2, 3, 4, 7 };

/* mov $SYS_rt_sigreturn, %rax; syscall.  */
static const uint8_t signal_trampoline[]
    = { 0x48, 0xc7, 0xc0, 0x0f, 0x00, 0x00, 0x00, 0x0f, 0x05 };
static const uint8_t signal_trampoline_steps[] = { 0, 7 };

/* Where a ucontext_t holds a register.  */
static inline size_t
context_offset (unsigned number)
{
  static const uint8_t places[REGISTER_COUNT]
      = { REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
          REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
          REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP };
  return offsetof (ucontext_t, uc_mcontext.gregs)
         + places[number] * sizeof (greg_t);
}

/* Whether WORD begins with mov %rsp, %rbp, in either encoding.  */
static inline bool
is_frame_setup (uint32_t word)
{
  return (word & 0xffffff) == 0xe58948 || (word & 0xffffff) == 0xec8b48;
}

static inline uintptr_t
strip_signature (uintptr_t return_address)
{
  return return_address;
}

#endif

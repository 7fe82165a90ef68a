/* Facts about aarch64 Linux.  */

#ifndef LIBMCOUNT_BASE_AARCH64_MACHINE_H
#define LIBMCOUNT_BASE_AARCH64_MACHINE_H

#include <elf.h>
#include <linux/audit.h>

#define ARCH_SECCOMP AUDIT_ARCH_AARCH64

/* The vDSO has the code that a signal handler returns to.  */
#define ARCH_RESTORER_FLAG 0
#define ARCH_RESTORER 0

enum
{
  ARCH_MACHINE = EM_AARCH64,
  ARCH_RELATIVE = R_AARCH64_RELATIVE,
  ARCH_IRELATIVE = R_AARCH64_IRELATIVE,
  ARCH_STATIC_TLS = R_AARCH64_TLS_TPREL,
  /* Bits of st_other that mark a calling convention of a function's own.  */
  ARCH_OWN_CONVENTION = 0x80, /* STO_AARCH64_VARIANT_PCS.  */
  /* The low bits that are 0 in every code address.  */
  ARCH_CODE_SHIFT = 2,
  /* The room that a signal takes on a stack, if the kernel does not say.  */
  ARCH_SIGNAL_FRAME_SIZE = 5120
};

/* These instructions do nothing on a real CPU.  Valgrind answers REQUEST.  */
static inline uint64_t
arch_ask_valgrind (const uint64_t request[6])
{
  register const uint64_t *words __asm__("x4") = request;
  register uint64_t answer __asm__("x3") = 0;
  __asm__ volatile("ror x12, x12, 3; ror x12, x12, 13; ror x12, x12, 51;"
                   "ror x12, x12, 61; orr x10, x10, x10"
                   : "+r"(answer)
                   : "r"(words)
                   : "cc", "memory");
  return answer;
}

/* The thread's pointer to its table of TLS blocks, as the psABI places it.  */
static inline void **
arch_dtv_slot (void)
{
  void **control_block;
  __asm__("mrs %0, tpidr_el0" : "=r"(control_block));
  return control_block;
}

#endif

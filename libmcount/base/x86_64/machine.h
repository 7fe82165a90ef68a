/* Facts about x86-64 Linux.  */

#ifndef LIBMCOUNT_BASE_X86_64_MACHINE_H
#define LIBMCOUNT_BASE_X86_64_MACHINE_H

#include <elf.h>
#include <linux/audit.h>

#define ARCH_SECCOMP AUDIT_ARCH_X86_64

/* SA_RESTORER, and the code that a signal handler returns to.  */
#define ARCH_RESTORER_FLAG 0x04000000
#define ARCH_RESTORER arch_signal_return
void arch_signal_return (void);

#define ARCH_HAS_FENTRY 1

enum
{
  ARCH_MACHINE = EM_X86_64,
  ARCH_RELATIVE = R_X86_64_RELATIVE,
  ARCH_IRELATIVE = R_X86_64_IRELATIVE,
  ARCH_STATIC_TLS = R_X86_64_TPOFF64,
  /* Bits of st_other that mark a calling convention of a function's own.  */
  ARCH_OWN_CONVENTION = 0,
  /* The low bits that are 0 in every code address.  */
  ARCH_CODE_SHIFT = 0,
  /* The room that a signal takes on a stack, if the kernel does not say.  */
  ARCH_SIGNAL_FRAME_SIZE = 3632
};

/* These instructions do nothing on a real CPU.  Valgrind answers REQUEST.  */
static inline uint64_t
arch_ask_valgrind (const uint64_t request[6])
{
  register const uint64_t *words __asm__("rax") = request;
  register uint64_t answer __asm__("rdx") = 0;
  __asm__ volatile("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi;"
                   "rolq $51, %%rdi; xchgq %%rbx, %%rbx"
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
  __asm__("mov %%fs:0, %0" : "=r"(control_block));
  return control_block + 1;
}

#endif

/* Facts about x86-64 Linux.  */

#ifndef LIBMCOUNT_BASE_X86_64_MACHINE_H
#define LIBMCOUNT_BASE_X86_64_MACHINE_H

#include <elf.h>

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
  /* Bits of st_other that mark a calling convention of a function's own.  */
  ARCH_OWN_CONVENTION = 0,
  /* The low bits that are 0 in every code address.  */
  ARCH_CODE_SHIFT = 0,
  /* The room that a signal takes on a stack, if the kernel does not say.  */
  ARCH_SIGNAL_FRAME_SIZE = 3632
};

#endif

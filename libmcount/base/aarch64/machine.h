/* Facts about aarch64 Linux.  */

#ifndef LIBMCOUNT_BASE_AARCH64_MACHINE_H
#define LIBMCOUNT_BASE_AARCH64_MACHINE_H

#include <elf.h>

/* The vDSO has the code that a signal handler returns to.  */
#define ARCH_RESTORER_FLAG 0
#define ARCH_RESTORER 0

enum
{
  ARCH_MACHINE = EM_AARCH64,
  ARCH_RELATIVE = R_AARCH64_RELATIVE,
  ARCH_IRELATIVE = R_AARCH64_IRELATIVE,
  /* Bits of st_other that mark a calling convention of a function's own.  */
  ARCH_OWN_CONVENTION = 0x80, /* STO_AARCH64_VARIANT_PCS.  */
  /* The low bits that are 0 in every code address.  */
  ARCH_CODE_SHIFT = 2,
  /* The room that a signal takes on a stack, if the kernel does not say.  */
  ARCH_SIGNAL_FRAME_SIZE = 5120
};

#endif

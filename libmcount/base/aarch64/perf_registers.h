/* The user's registers in a perf sample of aarch64.  */

#ifndef LIBMCOUNT_BASE_AARCH64_PERF_REGISTERS_H
#define LIBMCOUNT_BASE_AARCH64_PERF_REGISTERS_H

/* For sample_regs_user: x0 to x30, sp and pc.  */
#define PERF_USER_REGISTERS 0x1ffffffffULL

/* The DWARF number of the register that a sample holds at INDEX.  */
static inline unsigned
perf_register_number (unsigned index)
{
  return index;
}

#endif

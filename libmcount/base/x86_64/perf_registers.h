/* The user's registers in a perf sample of x86-64.  */

#ifndef LIBMCOUNT_BASE_X86_64_PERF_REGISTERS_H
#define LIBMCOUNT_BASE_X86_64_PERF_REGISTERS_H

/* For sample_regs_user: all but the flags and the segment registers.  */
#define PERF_USER_REGISTERS 0xff01ffULL

/* The DWARF number of the register that a sample holds at INDEX.  */
static inline unsigned
perf_register_number (unsigned index)
{
  static const unsigned char numbers[]
      = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 8, 9, 10, 11, 12, 13, 14, 15 };
  return numbers[index];
}

#endif

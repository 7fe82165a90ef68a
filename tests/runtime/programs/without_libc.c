/* A program with TLS and no libc, as Go makes with -buildmode=pie.  It exits
   with 7.  */

#include <sys/syscall.h>

__thread int variable = 1;

void
_start (void)
{
#ifdef __x86_64__
  __asm__ volatile("syscall" : : "a"(SYS_exit), "D"(7));
#else
  __asm__ volatile("mov x8, %0; mov x0, 7; svc 0" : : "i"(SYS_exit));
#endif
}

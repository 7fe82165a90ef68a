/* Code in no object, which keeps a frame pointer and calls back.  */

#include "harness.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __x86_64__
/* push %rbp; mov %rsp, %rbp; call *%rdi; lea 1f(%rip), %rax; jmp *%rax;
   1: pop %rbp; ret.  */
static const uint8_t code[]
    = { 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x48, 0x8d, 0x05,
        2,    0,    0,    0,    0xff, 0xe0, 0x5d, 0xc3 };
#else
/* stp x29, x30, [sp, #-32]!; mov x29, sp; blr x0; adr x1, 1f; br x1;
   1: ldp x29, x30, [sp], #32; ret.  */
static const uint32_t code[]
    = { 0xa9be7bfd, 0x910003fd, 0xd63f0000, 0x10000041,
        0xd61f0020, 0xa8c27bfd, 0xd65f03c0 };
#endif

VISIBLE void
callback (void)
{
  for (int turn = 0; turn < 300; turn++)
    SIDE_EFFECT ();
}

VISIBLE void
scenario (void)
{
  static char *copy;
  if (!copy)
    {
      copy = mmap (NULL, sizeof code, PROT_READ | PROT_WRITE | PROT_EXEC,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      memcpy (copy, code, sizeof code);
      __builtin___clear_cache (copy, copy + sizeof code);
    }
  ((void (*) (void (*) (void)))copy) (callback);
  SIDE_EFFECT ();
}

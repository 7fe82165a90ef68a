/* Works and then sleeps below two functions whose starts are patched: one
   whose first call has to move, and one that has a frame pointer.  */

#include "spend.h"

#include <unistd.h>

extern void calls_at_once (void);
extern void has_frame_pointer (void);

VISIBLE void
work (void)
{
  spend (0.1);
  usleep (100000);
  SIDE_EFFECT ();
}

/* The code around them leaves no padding within a short jump's reach.  */
__asm__(".macro WALL; .cfi_startproc; .fill 70, 2, 0xc089; ret; .cfi_endproc; "
        ".endm\n"
        ".macro START name; .globl \\name; .type \\name, @function\n"
        "\\name: .cfi_startproc; .endm\n"
        ".macro END name; .cfi_endproc; .size \\name, . - \\name; .endm\n"
        ".text; WALL\n"
        "START calls_at_once\n"
        "  push %rax; .cfi_adjust_cfa_offset 8\n"
        "  call work\n"
        "  pop %rax; .cfi_adjust_cfa_offset -8\n"
        "  ret\n"
        "END calls_at_once\n"
        "START has_frame_pointer\n"
        "  push %rbp; .cfi_adjust_cfa_offset 8; .cfi_rel_offset %rbp, 0\n"
        "  mov %rsp, %rbp; .cfi_def_cfa_register %rbp\n"
        "  sub $32, %rsp\n"
        "  call calls_at_once\n"
        "  leave; .cfi_def_cfa %rsp, 8\n"
        "  ret\n"
        "END has_frame_pointer\n"
        "WALL");

int
main (void)
{
  void (*volatile pointers[]) (void) = { has_frame_pointer, calls_at_once };
  pointers[0]();
  return 0;
}

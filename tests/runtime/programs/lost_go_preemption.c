/* Code with Go's note, in a loop that only a preempting signal can end.  The
   signal was sent, but lost.  */

#include <signal.h>
#include <stddef.h>

__asm__(".pushsection .note.go.buildid, \"a\", %note\n"
        ".balign 4\n"
        ".long 4, 4, 4\n"
        ".ascii \"Go\\0\\0none\"\n"
        ".popsection");

static volatile sig_atomic_t is_preempted;

static void
preempt (int number)
{
  is_preempted = number;
}

int
main (void)
{
  sigaction (SIGURG, &(struct sigaction){ .sa_handler = preempt }, NULL);
  while (!is_preempted)
    continue;
  return 0;
}

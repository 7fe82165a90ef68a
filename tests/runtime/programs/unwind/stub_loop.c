/* Spends its time in a PLT stub.  Some CPUs take no interrupt in an ordinary
   one, so this one jumps to itself: without PIE, an IFUNC's address is that of
   its stub.  */

#include "spend.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

typedef void function (void);

function circle __attribute__ ((ifunc ("choose")));

function *
choose (void)
{
  return circle;
}

VISIBLE void
in_stub (void)
{
  circle ();
}

int
main (void)
{
  signal (SIGVTALRM, _exit);
  setitimer (ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_usec = 300000 },
             NULL);
  in_stub ();
  return 1;
}

/* Code that gprof gets wrong.  Built with -O0, it stays in this order.  */

static volatile int sink;

void
before (void)
{
  sink++;
}

static void part (void) __asm__("before.part.0");

static void
part (void)
{
  sink++;
}

static void
private_helper (void)
{
  sink++;
}

void
__worker (void)
{
  sink++;
}

void worker (void) __attribute__ ((alias ("__worker")));

int
main (void)
{
  before ();
  part ();
  private_helper ();
  worker ();
#ifdef __x86_64__
  /* The constant reads as a call of the function after this one.  */
  __asm__(".byte 0x48, 0xb8, 0xe8; .long decoy - . - 4; .byte 0, 0, 0"
          :
          :
          : "rax");
#endif
  return 0;
}

void
decoy (void)
{
  sink++;
}

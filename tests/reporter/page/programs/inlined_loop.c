/* Code for a made-up profile to point at, by the labels in it; it never runs.
   The tests know its line numbers.  */

#define MARK(label) __asm__ volatile(#label ": nop")

static inline __attribute__ ((always_inline)) void
square (void)
{
  MARK (in_square); /* </script><b> */
}

__attribute__ ((noinline)) void
never_sampled (void)
{
  MARK (a_secret);
}

__attribute__ ((noinline)) void
leaf (void)
{
  MARK (in_leaf);
}

int
main (void)
{
  square ();
  MARK (in_main);
  MARK (calls_leaf);
  return 0;
}

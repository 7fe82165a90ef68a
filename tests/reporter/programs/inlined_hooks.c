/* All time is in two inlined functions, whose hooks still count them.  */

static inline __attribute__ ((always_inline)) void
inner (void)
{
  for (long i = 0; i < 50000000; i++)
    __asm__ volatile("");
}

static inline __attribute__ ((always_inline)) void
outer (void)
{
  inner ();
  inner ();
}

int
main (void)
{
  for (int i = 0; i < 3; i++)
    outer ();
  return 0;
}

/* Built without hooks, for GMON_COUNT.  */

static __attribute__ ((noipa)) long
inner (long number)
{
  return number * number + 12345;
}

static inline __attribute__ ((always_inline)) void
inlined (void)
{
  for (int turn = 0; turn < 2000000; turn++)
    __asm__ volatile("");
}

long
outer (void)
{
  long sum = 0;
  for (int i = 0; i < 7; i++)
    sum += inner (i);
  inlined ();
  return sum;
}

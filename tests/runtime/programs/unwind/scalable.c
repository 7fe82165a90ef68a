/* A frame whose size depends on that of the CPU's vectors.  */

#include "harness.h"

#ifdef __ARM_FEATURE_SVE
#include <arm_sve.h>

static volatile double result;

VISIBLE void
leaf (void)
{
  for (volatile int i = 0; i < 20; i++)
    continue;
}

VISIBLE double
keeps_vector (void)
{
  volatile svfloat64_t vector = svdup_f64 (result);
  leaf ();
  return svaddv (svptrue_b64 (), vector);
}

VISIBLE void
scenario (void)
{
  result = keeps_vector ();
}
#endif

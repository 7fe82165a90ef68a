/* Calls through the PLT, lazy binding, the vDSO and a callback from libc.  */

#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

VISIBLE int
by_text (const void *left, const void *right)
{
  return -strcmp (left, right);
}

VISIBLE void
scenario (void)
{
  char words[4][24];
  for (int i = 0; i < 4; i++)
    snprintf (words[i], sizeof *words, "%.3f", seconds_on (CLOCK_MONOTONIC));
  qsort (words, 4, sizeof *words, by_text);
  SIDE_EFFECT ();
}

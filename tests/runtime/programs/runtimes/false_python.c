/* A program that exports what CPython of the version VERSION does, but has
   nothing behind it.  */

#include "work.h"

#ifndef VERSION
#define VERSION 0x030b00f0
#endif

const unsigned long Py_Version = VERSION;
char PyCode_Type[8], PyUnicode_Type[8];

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *_PyRuntime[512];

VISIBLE void
_PyEval_EvalFrameDefault (void)
{
  work (0.1);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

int
main (void)
{
  /* Lists that are circles, and pointers to nowhere.  */
  for (int i = 0; i < 512; i++)
    _PyRuntime[i] = i % 4 == 3 ? (void *)4096 : _PyRuntime;
  _PyEval_EvalFrameDefault ();
  return 0;
}

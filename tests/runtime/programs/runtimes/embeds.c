/* A program with copies of two of libpython's variables.  */

#include <stdio.h>

extern char PyCode_Type[], PyUnicode_Type[];
int Py_BytesMain (int count, char **words);

int
main (int count, char **words)
{
  fprintf (stderr, "%p %p\n", (void *)PyCode_Type, (void *)PyUnicode_Type);
  return Py_BytesMain (count, words);
}

#ifndef TESTS_PLT_LIBRARY_H
#define TESTS_PLT_LIBRARY_H

/* It is too large to be returned in registers.  */
struct quartet
{
  long members[4];
};

struct quartet count_from (long first);
long double halve (long double number);

#endif

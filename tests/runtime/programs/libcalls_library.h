/* A library with one function of each kind that a stub could harm.  */

#ifndef TESTS_LIBCALLS_LIBRARY_H
#define TESTS_LIBCALLS_LIBRARY_H

typedef int function (int);
typedef double pair __attribute__ ((vector_size (16)));

struct large
{
  long words[8];
};

function plain, plain_alias, outer, versioned, indirect, indirect_to_exported,
    exported_choice, taken_in_code, taken_in_data, taken_indirect;

/* These give addresses as the library itself sees them.  */
function *address_of_plain (void);
function *address_in_code (void);
function *address_in_data (void);
function *address_of_indirect (void);

double add_variadic (int count, ...);
struct large weigh (long a, long b, long c, long d, long e, long f, long g,
                    long h, long i, pair v, pair w);
void *return_address (void);
void call_back (void (*back) (void));
void spend_indirectly (double seconds);

#endif

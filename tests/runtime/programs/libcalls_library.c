#include "libcalls_library.h"
#include "spend.h"

#include <stdarg.h>

#define HIDDEN_ALIAS(name)                                                    \
  extern function hidden_##name                                               \
      __attribute__ ((alias (#name), visibility ("hidden")))

/* Resolvers run before the hooks' relocations may be done.  */
#define RESOLVER __attribute__ ((no_instrument_function, used))

#define ADDING(name, number)                                                  \
  VISIBLE int name (int x) { return x + (number); }

static function choice, other_choice;

ADDING (plain, 1)
ADDING (old_versioned, 2)
ADDING (new_versioned, 3)
ADDING (taken_in_code, 4)
ADDING (taken_in_data, 5)
ADDING (exported_choice, 6)
ADDING (choice, 7)
ADDING (other_choice, 8)

extern function plain_alias __attribute__ ((weak, alias ("plain")));
__asm__(".symver old_versioned, versioned@OLD");
__asm__(".symver new_versioned, versioned@@NEW");
HIDDEN_ALIAS (taken_in_code);
HIDDEN_ALIAS (taken_in_data);
HIDDEN_ALIAS (exported_choice);

/* It is exported, and shares its address with the IFUNC.  */
RESOLVER function *
choose (void)
{
  return choice;
}

RESOLVER static function *
choose_exported (void)
{
  return hidden_exported_choice;
}

RESOLVER static function *
choose_other (void)
{
  return other_choice;
}

VISIBLE static void
spend_here (double seconds)
{
  spend (seconds);
}

RESOLVER static __typeof__ (&spend_here)
choose_spender (void)
{
  return spend_here;
}

function indirect __attribute__ ((ifunc ("choose")));
function indirect_to_exported __attribute__ ((ifunc ("choose_exported")));
function taken_indirect __attribute__ ((ifunc ("choose_other")));
void spend_indirectly (double) __attribute__ ((ifunc ("choose_spender")));

static function *volatile in_data = hidden_taken_in_data;
static function *volatile indirect_in_data = taken_indirect;

int
outer (int x)
{
  return plain (x) + 1;
}

function *
address_of_plain (void)
{
  return plain;
}

function *
address_in_code (void)
{
  return hidden_taken_in_code;
}

function *
address_in_data (void)
{
  return in_data;
}

function *
address_of_indirect (void)
{
  return indirect_in_data;
}

double
add_variadic (int count, ...)
{
  double sum = 0;
  va_list rest;
  va_start (rest, count);
  while (count--)
    sum = 2 * sum + va_arg (rest, double);
  va_end (rest);
  return sum;
}

struct large
weigh (long a, long b, long c, long d, long e, long f, long g, long h, long i,
       pair v, pair w)
{
  return (struct large){ { a + 10 * b, c + 10 * d, e + 10 * f, g + 10 * h, i,
                           (long)v[0], (long)v[1], (long)(w[0] - w[1]) } };
}

void *
return_address (void)
{
  return __builtin_return_address (0);
}

void
call_back (void (*back) (void))
{
  back ();
  SIDE_EFFECT ();
}

/* A library with a PLT stub of each kind.  */

typedef int function (int value);

function by_jump_slot, also_by_address, call_all;
function *address_of_import (void);

static int
implementation (int value)
{
  return value + 1;
}

function *pick_implementation (void) __attribute__ ((visibility ("hidden")));

function *
pick_implementation (void)
{
  return implementation;
}

int chosen (int value)
    __attribute__ ((ifunc ("pick_implementation"), visibility ("hidden")));

function *
address_of_import (void)
{
  return also_by_address;
}

int
call_all (int value)
{
  return by_jump_slot (value) + also_by_address (value) + chosen (value);
}

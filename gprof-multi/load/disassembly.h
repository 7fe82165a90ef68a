/* The instructions of an object's functions, as binutils' objdump has them. */

#ifndef GPROF_MULTI_LOAD_DISASSEMBLY_H
#define GPROF_MULTI_LOAD_DISASSEMBLY_H

#include "gprof-multi/model/profile.h"

struct instruction
{
  uint64_t address;
  uint64_t end;
  char *text;                /* Printable.  */
  struct source_place place; /* The innermost; it may have no file.  */
};

/* In the order of their addresses.  */
typedef VECTOR (struct instruction) instruction_list;

/* Fill the empty LIST with each function of OBJECT that holds one of the COUNT
   ADDRESSES.  Return NULL, or words to follow the object's name that say why
   there is nothing.  */
const char *disassemble (instruction_list *list,
                         const struct profile_object *object,
                         const uint64_t *addresses, size_t count);

void instructions_free (instruction_list *list);

#endif

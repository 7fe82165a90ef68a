/* All that a walk knows of a program, which may be this process, another one
   or a copy.  Whoever supplies it can make it the first member of a larger
   struct.  */

#ifndef UNWIND_SPACE_H
#define UNWIND_SPACE_H

#include "unwind/memory.h"
#include "unwind/search_table.h"

/* Addresses that belong to one object.  OBJECT is the supplier's own handle,
   or NULL for code in no object.  Rules are cached by it, so it must never
   come to stand for other code.  */
struct code_range
{
  uintptr_t start;
  uintptr_t end;
  void *object;
};

struct address_space
{
  struct memory *stack;
  struct memory *code;
  /* The range around ADDRESS.  If there is no object, it is zeroed unless it
     is known to be generated code.  */
  struct code_range (*find) (struct address_space *, uintptr_t address);
  /* The tables of OBJECT, or NULL if it is going away.  They and its code
     stay until it is released.  */
  const struct unwind_tables *(*hold) (void *object);
  /* The rest may be NULL.  */
  void (*release) (void *object);
  /* The tables of OBJECT, which is held, describe some code not at all: this
     is the time to call unwind_tables_complete, if that was put off.  */
  void (*complete) (void *object);
  /* The bytes in one of the program's scalable vectors, or 0.  */
  unsigned (*vector_size) (void);
};

#endif

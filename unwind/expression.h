/* The DWARF expressions that unwind data can hold.  */

#ifndef UNWIND_EXPRESSION_H
#define UNWIND_EXPRESSION_H

#include "gmon/cursor.h"
#include "unwind/registers.h"

/* Run PROGRAM, with *FIRST on its stack unless FIRST is NULL.  */
bool expression_evaluate (struct cursor program,
                          const struct registers *registers,
                          struct memory *memory, const uintptr_t *first,
                          uintptr_t *result);

#endif

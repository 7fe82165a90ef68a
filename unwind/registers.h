/* The registers of one frame, as far as they are known.  */

#ifndef UNWIND_REGISTERS_H
#define UNWIND_REGISTERS_H

#include "gmon/cpu.h"
#include "unwind/memory.h"
#include CPU_HEADER (unwind/abi, frames.h)

typedef uint64_t register_set;

enum
{
  NO_REGISTER = REGISTER_COUNT,
  /* The registers that a function must hand back to its caller.  */
  KEPT_COUNT = __builtin_popcount (KEPT_REGISTERS)
};

/* Few saved registers are ever needed, so they are read only then.  */
struct registers
{
  register_set known;
  register_set saved; /* VALUES has the address of these.  */
  uintptr_t values[REGISTER_COUNT];
  unsigned vector_size; /* As in struct address_space.  */
};

static inline register_set
register_bit (unsigned number)
{
  return (register_set)1 << number;
}

static inline bool
is_kept (unsigned number)
{
  return KEPT_REGISTERS & register_bit (number);
}

static inline bool
register_is_known (const struct registers *registers, uint64_t number)
{
  return number < REGISTER_COUNT && (registers->known & register_bit (number));
}

static inline bool
register_get (const struct registers *registers, struct memory *stack,
              uint64_t number, uintptr_t *value)
{
  if (!register_is_known (registers, number))
    return false;
  *value = registers->values[number];
  return !(registers->saved & register_bit (number))
         || memory_word (stack, *value, value);
}

static inline void
register_set_value (struct registers *registers, unsigned number,
                    uintptr_t value)
{
  registers->known |= register_bit (number);
  registers->saved &= ~register_bit (number);
  registers->values[number] = value;
}

static inline void
register_set_saved (struct registers *registers, unsigned number,
                    uintptr_t address)
{
  registers->known |= register_bit (number);
  registers->saved |= register_bit (number);
  registers->values[number] = address;
}

static inline void
register_forget (struct registers *registers, unsigned number)
{
  registers->known &= ~register_bit (number);
}

#endif

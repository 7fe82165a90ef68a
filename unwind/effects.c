#include "unwind/effects.h"

enum
{
  /* The difference of two offsets fits in a column.  */
  MAX_OFFSET = INT32_MAX / 2
};

static const struct origin unknown = { ORIGIN_UNKNOWN, 0, 0 };

void
effects_start (struct effects *effects)
{
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    effects->registers[number] = (struct origin){ ORIGIN_SUM, number, 0 };
  effects->registers[NO_REGISTER] = unknown;
  effects->store_count = 0;
  effects->has_overflowed = false;
}

static struct origin
plus (struct origin origin, int64_t amount)
{
  int64_t offset = origin.offset + amount;
  if (amount == 0)
    return origin;
  if (origin.kind != ORIGIN_SUM || offset > MAX_OFFSET || offset < -MAX_OFFSET)
    return unknown;
  origin.offset = (int32_t)offset;
  return origin;
}

/* The index of the store to ADDRESS, or else the number of stores.  */
static unsigned
find_store (const struct effects *effects, struct origin address)
{
  unsigned i = 0;
  int64_t distance;
  while (i < effects->store_count
         && !(origin_distance (effects->stores[i].address, address, &distance)
              && distance == 0))
    i++;
  return i;
}

static struct origin
load_origin (const struct effects *effects, struct origin address)
{
  unsigned i = find_store (effects, address);
  if (i < effects->store_count)
    return effects->stores[i].value;
  if (address.kind != ORIGIN_SUM)
    return unknown;
  address.kind = ORIGIN_WORD;
  return address;
}

static bool
is_on_stack (const struct effects *effects, struct origin address)
{
  return address.kind == ORIGIN_SUM
         && (address.base == STACK_REGISTER || address.base == FRAME_REGISTER
             || address.base == effects->registers[STACK_REGISTER].base);
}

/* Besides its registers, a function that drops its own arguments moves its
   return address.  */
static bool
may_be_the_callers (struct origin value)
{
  if (value.kind == ORIGIN_WORD && value.base == FRAME_REGISTER)
    return value.offset == sizeof (uintptr_t);
  return value.base == STACK_REGISTER
         || (value.kind == ORIGIN_SUM && is_kept (value.base));
}

static void
store_origin (struct effects *effects, struct origin address,
              struct origin value)
{
  unsigned i = find_store (effects, address);
  if (i == effects->store_count)
    {
      if (!is_on_stack (effects, address) || !may_be_the_callers (value))
        return;
      if (i == MAX_STORES)
        {
          effects->has_overflowed = true;
          return;
        }
      effects->store_count++;
    }
  effects->stores[i].address = address;
  effects->stores[i].value = value;
}

void
effects_add (struct effects *effects, const struct instruction *it)
{
  struct origin *registers = effects->registers;
  for (const struct move *move = it->moves; move < it->moves + it->move_count;
       move++)
    {
      struct origin sum = plus (registers[move->base], move->offset);
      if (move->kind == MOVE_STORE)
        store_origin (effects, sum, registers[move->number]);
      else if (move->number != NO_REGISTER)
        registers[move->number]
            = move->kind == MOVE_LOAD ? load_origin (effects, sum) : sum;
    }

  register_set changed = it->changed;
  if (it->flow == FLOW_CALL)
    changed = (register_bit (REGISTER_COUNT) - 1 - KEPT_REGISTERS
               - register_bit (STACK_REGISTER))
              | register_bit (RETURN_REGISTER);
  for (; changed; changed &= changed - 1)
    registers[__builtin_ctzll (changed)] = unknown;
}

/* Whether register NUMBER is saved on the way, at an address that is not
   known in terms of BASE.  What is loaded back is then not yet there.  */
static bool
is_saved_elsewhere (const struct effects *effects, unsigned number,
                    unsigned base)
{
  for (unsigned i = 0; i < effects->store_count; i++)
    if (effects->stores[i].value.kind == ORIGIN_SUM
        && effects->stores[i].value.base == number
        && effects->stores[i].value.offset == 0
        && effects->stores[i].address.base != base)
      return true;
  return false;
}

static struct column
column_of (const struct effects *effects, unsigned number)
{
  struct origin cfa = effects->registers[STACK_REGISTER];
  struct origin origin = effects->registers[number];
  if (origin.kind == ORIGIN_SUM && origin.offset == 0)
    return (struct column){ origin.base == number ? COLUMN_SAME
                                                  : COLUMN_IS_REGISTER,
                            origin.base, 0 };
  if (origin.kind == ORIGIN_WORD && origin.base == cfa.base
      && !is_saved_elsewhere (effects, number, cfa.base))
    return (struct column){ COLUMN_AT_CFA, 0, origin.offset - cfa.offset };
  return (struct column){ COLUMN_UNDEFINED, 0, 0 };
}

bool
effects_to_row (const struct effects *effects, struct row *row)
{
  struct origin cfa = effects->registers[STACK_REGISTER];
  if (effects->has_overflowed || cfa.kind != ORIGIN_SUM
      || (cfa.base == STACK_REGISTER && cfa.offset < 0))
    return false;
  *row = (struct row){ .cfa = { COLUMN_IS_REGISTER, cfa.base, cfa.offset },
                       .return_column = RETURN_REGISTER };
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    if (is_kept (number))
      row->columns[number] = column_of (effects, number);

  /* A return address below the stack pointer is one that the path pushes.  */
  struct origin place = effects->registers[RETURN_REGISTER];
  return row->columns[RETURN_REGISTER].kind != COLUMN_UNDEFINED
         && !(place.base == STACK_REGISTER && place.offset < 0);
}

/* What a run of instructions does to the registers, in terms of their values
   before it.  */

#ifndef UNWIND_EFFECTS_H
#define UNWIND_EFFECTS_H

#include "unwind/decode.h"
#include "unwind/row.h"

enum origin_kind
{
  ORIGIN_UNKNOWN,
  ORIGIN_SUM, /* What register BASE held at the start, plus OFFSET.  */
  ORIGIN_WORD /* The word that lay at that address.  */
};

struct origin
{
  uint8_t kind;
  uint8_t base;
  int32_t offset;
};

enum
{
  MAX_STORES = 2 * KEPT_COUNT
};

struct effects
{
  struct origin registers[REGISTER_COUNT + 1]; /* The last is NO_REGISTER.  */
  /* Where values that the caller needs have been put.  */
  struct
  {
    struct origin address;
    struct origin value;
  } stores[MAX_STORES];
  unsigned store_count;
  bool has_overflowed;
};

void effects_start (struct effects *effects);
void effects_add (struct effects *effects, const struct instruction *it);

/* The row for the start of a run that has just left its function.  */
bool effects_to_row (const struct effects *effects, struct row *row);

/* How far TO lies above FROM, if that is known.  */
static inline bool
origin_distance (struct origin from, struct origin to, int64_t *distance)
{
  *distance = (int64_t)to.offset - from.offset;
  return from.kind == ORIGIN_SUM && to.kind == ORIGIN_SUM
         && from.base == to.base;
}

#endif

/* Machine instructions, reduced to what unwinding needs.  Each CPU has its
   own decode.c.  */

#ifndef UNWIND_DECODE_H
#define UNWIND_DECODE_H

#include "unwind/registers.h"

enum flow
{
  FLOW_NEXT,
  FLOW_CALL,   /* To TARGET, which is 0 if the call is indirect.  */
  FLOW_BRANCH, /* To TARGET or NEXT.  */
  FLOW_JUMP,   /* To TARGET.  */
  FLOW_LEAVE,  /* A return or tail call, to RETURN_REGISTER after MOVES.  */
  FLOW_UNKNOWN /* A computed jump or a trap.  */
};

enum move_kind
{
  MOVE_ADD,  /* NUMBER becomes BASE + OFFSET.  */
  MOVE_LOAD, /* NUMBER becomes the word there.  */
  MOVE_STORE /* The word there becomes NUMBER.  */
};

struct move
{
  enum move_kind kind;
  uint8_t number; /* Either register may be NO_REGISTER.  */
  uint8_t base;
  int64_t offset;
};

struct instruction
{
  uintptr_t next;
  uintptr_t target;
  enum flow flow;
  bool is_padding;
  unsigned move_count;
  struct move moves[3];
  register_set changed; /* May change, in ways that MOVES do not tell.  */
};

/* False if ADDRESS holds no instruction that can be read.  */
bool decode (struct memory *code, uintptr_t address, struct instruction *out);

/* Whether ADDRESS is where a function given to makecontext returns to.  Its
   unwind data does not mark it as a root.  */
bool is_context_root (struct memory *code, uintptr_t address);

static inline void
start_instruction (struct instruction *out, uintptr_t next)
{
  out->next = next;
  out->target = 0;
  out->flow = FLOW_NEXT;
  out->move_count = 0;
  out->changed = 0;
}

static inline void
add_move (struct instruction *out, enum move_kind kind, unsigned number,
          unsigned base, int64_t offset)
{
  out->moves[out->move_count++] = (struct move){ kind, number, base, offset };
}

#endif

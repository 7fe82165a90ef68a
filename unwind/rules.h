/* Choosing how to step out of the frame at an address, and remembering the
   choice as a small value.  */

#ifndef UNWIND_RULES_H
#define UNWIND_RULES_H

#include "unwind/row.h"
#include "unwind/space.h"

enum rule_kind
{
  RULE_NO_FRAME, /* No function returns to this address.  */
  RULE_NONE,     /* There is a frame, but no way out of it is known.  */
  RULE_ROOT,
  RULE_OFFSETS,
  RULE_ROW, /* Too rich for a rule; see rule_apply_row.  */
  RULE_FRAME_POINTER,
  RULE_SIGNAL
};

enum rule_flag
{
  RULE_FOLLOWS_CALL = 1,
  RULE_HAS_FDE = 2,
  /* The function saves registers that a call need not keep, as those do that
     pass an exception to its handler.  */
  RULE_SAVES_SCRATCH = 4,
  /* The caller is interrupted, not calling.  */
  RULE_INTERRUPTS = 8,
  /* The caller's stack does not end at the frame record.  */
  RULE_LOSES_SP = 16,
  /* Go has called C on another stack; see go_own_stack.  */
  RULE_CALLS_C = 32,
  /* No call precedes this return address, which is in no object.  */
  RULE_IS_DOUBTFUL = 64
};

/* In place of an offset.  */
enum
{
  SAVED_NOWHERE = 0, /* The register has not changed.  */
  SAVED_AND_LOST = INT16_MIN
};

struct rule
{
  uintptr_t pc;
  void *object;
  uint32_t fingerprint; /* Of the code at PC, if it is in no object.  */
  uint8_t kind;
  uint8_t flags;
  /* For RULE_OFFSETS.  SAVED is in words from the CFA, for each of
     KEPT_REGISTERS.  */
  uint8_t cfa_register;
  uint8_t slot; /* For RULE_CALLS_C, from the stack pointer.  */
  /* How far the rule holds on either side of PC.  */
  uint16_t before;
  uint16_t after;
  int16_t saved[KEPT_COUNT];
  int32_t cfa_offset;
  /* The result of rule_frame_size plus 1; -1 for none; 0 if not asked.  */
  int32_t frame_size;
};

enum
{
  RULE_WAYS = 2,
  RETURN_RULE_SETS = 384,
  RUNNING_RULE_SETS = 64,
  /* Interrupted addresses this close together share a set.  */
  RUNNING_GRANULE = 512
};

/* Return addresses recur and interrupted addresses rarely do, so the latter
   must not crowd out the former.  */
struct rule_cache
{
  struct rule returns[RETURN_RULE_SETS][RULE_WAYS];
  struct rule running[RUNNING_RULE_SETS][RULE_WAYS];
  struct rule passing; /* For an object that is being unloaded.  */
};

/* An address in the instruction that the frame is at.  */
static inline uintptr_t
rule_address (const struct rule *rule)
{
  return rule->pc
         - (rule->flags & (RULE_FOLLOWS_CALL | RULE_IS_DOUBTFUL) ? 1 : 0);
}

/* The rule for PC in OBJECT, which may be NULL.  PC is a return address unless
   IS_RUNNING.  The result lasts until the next call.  */
struct rule *rule_for (struct rule_cache *cache, struct address_space *space,
                       void *object, uintptr_t pc, bool is_running);

/* Follow a RULE_ROW: turn REGISTERS into the caller's, with the return address
   in RETURN_REGISTER.  */
bool rule_apply_row (const struct rule *rule, struct address_space *space,
                     struct registers *registers);

/* How far the frame pointer lies above the stack pointer, if that is
   fixed.  */
bool rule_frame_size (struct rule *rule, struct address_space *space,
                      uintptr_t *size);

/* Whether the call that RULE follows goes straight to a function that has
   unwind data.  */
bool rule_calls_described_code (const struct rule *rule,
                                struct address_space *space);

#endif

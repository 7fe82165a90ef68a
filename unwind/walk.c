#include "unwind/walk.h"

#include "unwind/go_rows.h"

enum
{
  /* How often a walk may go on at a lower address, on another stack.  */
  MAX_DESCENTS = 16,
  /* A frame pointer that is further away is some other value.  */
  MAX_UNDESCRIBED_FRAME = 1024 * 1024,
  /* Registers that are no longer the caller's mislead for a few frames.  */
  MAX_MISLED_FRAMES = 8,
  WORD = sizeof (uintptr_t)
};

struct walk
{
  struct rule_cache *rules;
  struct address_space *space;
  struct registers registers;
  struct code_range range; /* That of the last frame.  */
  uintptr_t pc;
  uintptr_t sp;        /* Or a bound below it, if its register is unknown.  */
  bool is_running;     /* PC is not a return address.  */
  bool may_be_resumed; /* PC may be the handler of an exception.  */
  bool is_by_frame_pointer;
  bool has_changed_stacks;
  unsigned descents;
  bool may_infer;
  /* How many frames stand if a frame pointer that was inferred, or a doubtful
     return address, leads to no root; 0 if there was none.  */
  size_t sure_depth;
  /* The depth at the last function that may be handing over an exception.  It
     then overwrites its saved registers with those of the handler.  */
  size_t handover_depth;
  struct rule unseen; /* For generated code that cannot be read.  */
  enum gmon_walk_end end;
};

static bool
stop (struct walk *walk, enum gmon_walk_end end)
{
  walk->end = end;
  return false;
}

static bool
get (struct walk *walk, unsigned number, uintptr_t *value)
{
  return register_get (&walk->registers, walk->space->stack, number, value)
         || stop (walk, register_is_known (&walk->registers, number)
                            ? GMON_WALK_BAD_READ
                            : GMON_WALK_NO_RULE);
}

static void
take_context (struct registers *registers, uintptr_t context)
{
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    register_set_saved (registers, number, context + context_offset (number));
}

/* Where RULE has the frame pointer saved, in words from the CFA.  */
static intptr_t
saved_frame_pointer (const struct rule *rule)
{
  return rule->saved[__builtin_popcount (KEPT_REGISTERS
                                         & ((1U << FRAME_REGISTER) - 1))];
}

/* Given the layout of a frame, its frame pointer can stand in for a stack
   pointer that is not known.  */
static bool
infer_cfa (struct walk *walk, const struct rule *rule, uintptr_t *cfa)
{
  intptr_t record = saved_frame_pointer (rule);
  if (record == SAVED_NOWHERE || record == SAVED_AND_LOST
      || !FRAME_REGISTER_IS_RESERVED)
    return stop (walk, GMON_WALK_NO_RULE);
  if (!get (walk, FRAME_REGISTER, cfa))
    return false;
  *cfa -= record * WORD;
  return true;
}

/* And the other way round.  */
static void
infer_frame_pointer (struct walk *walk, struct rule *rule, size_t depth)
{
  uintptr_t size;
  if (!register_is_known (&walk->registers, STACK_REGISTER)
      || !rule_frame_size (rule, walk->space, &size))
    return;
  register_set_value (&walk->registers, FRAME_REGISTER, walk->sp + size);
  if (!walk->sure_depth)
    walk->sure_depth = depth;
}

static bool
find_cfa (struct walk *walk, struct rule *rule, size_t depth, uintptr_t *cfa)
{
  if (!register_is_known (&walk->registers, rule->cfa_register))
    {
      if (rule->cfa_register == STACK_REGISTER)
        return infer_cfa (walk, rule, cfa);
      if (rule->cfa_register == FRAME_REGISTER && walk->may_infer)
        infer_frame_pointer (walk, rule, depth);
    }
  if (!get (walk, rule->cfa_register, cfa))
    return false;
  if ((rule->flags & RULE_CALLS_C)
      && !go_own_stack (walk->space->stack, *cfa + rule->slot, cfa))
    return stop (walk, GMON_WALK_BAD_READ);
  *cfa += rule->cfa_offset;
  return true;
}

static bool
step_by_offsets (struct walk *walk, struct rule *rule, size_t depth)
{
  struct registers *registers = &walk->registers;
  uintptr_t cfa;
  if (!find_cfa (walk, rule, depth, &cfa))
    return false;
  if ((rule->flags & (RULE_SAVES_SCRATCH | RULE_HAS_FDE)) != RULE_HAS_FDE)
    registers->known &= KEPT_REGISTERS;

  const int16_t *saved = rule->saved;
#pragma GCC unroll 64
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    if (is_kept (number))
      {
        intptr_t words = *saved++;
        if (words == SAVED_AND_LOST)
          register_forget (registers, number);
        else if (words != SAVED_NOWHERE)
          register_set_saved (registers, number, cfa + words * WORD);
      }
  register_set_value (registers, STACK_REGISTER, cfa);
  return true;
}

static bool
step_by_frame_pointer (struct walk *walk, const struct rule *rule)
{
  struct registers *registers = &walk->registers;
  uintptr_t record;
  if (!get (walk, FRAME_REGISTER, &record))
    return false;
  if (record % WORD || record - walk->sp > MAX_UNDESCRIBED_FRAME)
    return stop (walk, GMON_WALK_NO_RULE);
  registers->known = 0;
  register_set_saved (registers, FRAME_REGISTER, record);
  register_set_saved (registers, RETURN_REGISTER, record + WORD);
  if (FRAME_RECORD_IS_ON_TOP && !(rule->flags & RULE_LOSES_SP))
    register_set_value (registers, STACK_REGISTER, record + 2 * WORD);
  else
    walk->sp = record + 2 * WORD;
  return true;
}

static bool
step_over_signal (struct walk *walk)
{
  uintptr_t sp;
  if (!get (walk, STACK_REGISTER, &sp))
    return false;
  take_context (&walk->registers, sp + SIGNAL_CONTEXT_OFFSET);
  walk->is_running = true;
  walk->has_changed_stacks = true;
  return get (walk, PC_REGISTER, &walk->pc)
         && get (walk, STACK_REGISTER, &walk->sp);
}

/* Take the caller's program counter and stack pointer from the registers.  */
static bool
enter_caller (struct walk *walk, const struct rule *rule)
{
  uintptr_t pc;
  if (!get (walk, RETURN_REGISTER, &pc))
    return false;
  if (register_is_known (&walk->registers, STACK_REGISTER))
    {
      uintptr_t sp;
      if (!get (walk, STACK_REGISTER, &sp))
        return false;
      if (sp < walk->sp
          && (!(rule->flags & RULE_HAS_FDE)
              || ++walk->descents > MAX_DESCENTS))
        return stop (walk, GMON_WALK_NO_RULE);
      if (sp == walk->sp && !walk->is_running
          && ++walk->descents > MAX_DESCENTS)
        return stop (walk, GMON_WALK_NO_RULE);
      walk->has_changed_stacks |= sp - walk->sp > MAX_UNDESCRIBED_FRAME;
      walk->sp = sp;
    }
  walk->pc = strip_signature (pc);
  register_forget (&walk->registers, RETURN_REGISTER);
  register_set_value (&walk->registers, PC_REGISTER, walk->pc);
  walk->may_be_resumed
      = walk->is_running && (rule->flags & RULE_SAVES_SCRATCH);
  walk->is_running = rule->flags & RULE_INTERRUPTS;
  return true;
}

/* Generated code may pass arguments on the stack that its callee takes off, so
   a frame pointer does not tell where the caller's stack ends.  If the caller
   has a frame record too, that is the safer way on.  */
static bool
stays_with_frame_pointer (const struct walk *walk, const struct rule *rule)
{
  return walk->is_by_frame_pointer && !rule->object
         && rule->kind == RULE_OFFSETS
         && (!FRAME_RECORD_IS_ON_TOP || saved_frame_pointer (rule) == -2)
         && saved_frame_pointer (rule) != SAVED_NOWHERE;
}

/* Move from the frame that RULE is for, the last of DEPTH, to its caller.  */
static bool
step (struct walk *walk, struct rule *rule, size_t depth)
{
  enum rule_kind kind = stays_with_frame_pointer (walk, rule)
                            ? RULE_FRAME_POINTER
                            : rule->kind;
  walk->is_by_frame_pointer = kind == RULE_FRAME_POINTER;
  if ((rule->flags & RULE_IS_DOUBTFUL) && !walk->sure_depth)
    walk->sure_depth = depth - 1;
  if (rule->flags & RULE_SAVES_SCRATCH)
    walk->handover_depth = depth;
  switch (kind)
    {
    case RULE_OFFSETS:
      return step_by_offsets (walk, rule, depth) && enter_caller (walk, rule);
    case RULE_ROW:
      return rule_apply_row (rule, walk->space, &walk->registers)
                 ? enter_caller (walk, rule)
                 : stop (walk, GMON_WALK_NO_RULE);
    case RULE_FRAME_POINTER:
      return step_by_frame_pointer (walk, rule) && enter_caller (walk, rule);
    case RULE_SIGNAL:
      return step_over_signal (walk);
    case RULE_ROOT:
      return stop (walk, GMON_WALK_WHOLE);
    default:
      return stop (walk, GMON_WALK_NO_RULE);
    }
}

/* The rule for the frame that the walk has come to, or NULL if it has gone
   astray.  */
static struct rule *
identify (struct walk *walk)
{
  uintptr_t address = walk->pc - !walk->is_running;
  const void *callee = walk->range.object;
  if (address < walk->range.start || address >= walk->range.end)
    walk->range = walk->space->find (walk->space, address);
  void *object = walk->range.object;

  struct rule *rule = rule_for (walk->rules, walk->space, object, walk->pc,
                                walk->is_running);
  /* The code of another process may be gone, or closed to the walker.  */
  if (rule->kind == RULE_NO_FRAME && !object && walk->range.end)
    {
      walk->unseen = *rule;
      walk->unseen.kind = RULE_FRAME_POINTER;
      return &walk->unseen;
    }
  if (callee && (rule->flags & RULE_IS_DOUBTFUL))
    return NULL;
  if (rule->kind == RULE_NO_FRAME && walk->may_be_resumed)
    {
      rule = rule_for (walk->rules, walk->space, object, walk->pc, true);
      return rule->flags & RULE_HAS_FDE ? rule : NULL;
    }
  /* Code that keeps no frame pointer leaves that of some caller in place, and
     following it would leave that caller out.  */
  if (rule->kind == RULE_NO_FRAME
      || (walk->is_by_frame_pointer && (rule->flags & RULE_HAS_FDE)
          && rule_calls_described_code (rule, walk->space)))
    return NULL;
  return rule;
}

/* How many of DEPTH frames can be relied on.  */
static size_t
depth_to_keep (const struct walk *walk, size_t depth)
{
  if (walk->end == GMON_WALK_WHOLE || walk->end == GMON_WALK_TOO_DEEP)
    return depth;
  if (walk->sure_depth)
    depth = walk->sure_depth;
  if (walk->handover_depth
      && depth - walk->handover_depth <= MAX_MISLED_FRAMES)
    return walk->handover_depth;
  return depth;
}

static void
walk_stack (struct walk *walk, struct stack *stack)
{
  size_t depth = 0;
  struct rule *rule;
  walk->pc = walk->registers.values[PC_REGISTER];
  walk->sp = walk->registers.values[STACK_REGISTER];
  walk->is_running = true;
  do
    {
      rule = identify (walk);
      if (!rule || depth == MAX_STACK_DEPTH)
        {
          stop (walk, rule ? GMON_WALK_TOO_DEEP : GMON_WALK_NO_RULE);
          break;
        }
      stack->frames[depth++] = (struct stack_frame){ rule_address (rule),
                                                     walk->sp, rule->object };
    }
  while (step (walk, rule, depth));

  stack->depth = depth_to_keep (walk, depth);
  stack->end = walk->end;
  stack->is_split = walk->has_changed_stacks;
}

void
walk_interrupted (struct rule_cache *rules, struct address_space *space,
                  const uintptr_t values[REGISTER_COUNT], struct stack *stack)
{
  struct walk walk = { .rules = rules, .space = space };
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    register_set_value (&walk.registers, number, values[number]);
  walk_stack (&walk, stack);
}

void
walk_blocked (struct rule_cache *rules, struct address_space *space,
              uintptr_t pc, uintptr_t sp, struct stack *stack)
{
  struct walk walk = { .rules = rules, .space = space, .may_infer = true };
  register_set_value (&walk.registers, PC_REGISTER, pc);
  register_set_value (&walk.registers, STACK_REGISTER, sp);
  walk_stack (&walk, stack);
}

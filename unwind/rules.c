#include "unwind/rules.h"

#include "unwind/code.h"
#include "unwind/decode.h"
#include "unwind/go_rows.h"

#define GOLDEN_RATIO 0x9e3779b97f4a7c15

enum
{
  /* How many instructions a trace may follow.  Code in no object may be
   replaced, which a rule notices only close to its address.  */
  LONG_TRACE = 2048,
  SHORT_TRACE = 48,
  EPILOGUE_TRACE = 12
};

/* The code around a rule's address.  */
struct site
{
  struct memory *code;
  const struct unwind_tables *tables; /* NULL for code in no object.  */
  void (*complete) (void *object);
};

/* False if the object of RULE is going away.  */
static bool
enter (struct site *site, struct address_space *space, const struct rule *rule)
{
  site->code = space->code;
  site->complete = space->complete;
  site->tables = rule->object ? space->hold (rule->object) : NULL;
  return !rule->object || site->tables;
}

static void
leave (struct address_space *space, const struct rule *rule)
{
  if (rule->object && space->release)
    space->release (rule->object);
}

static bool
find_fde (const struct rule *rule, const struct site *site, struct eh_fde *fde)
{
  if (!site->tables)
    return false;
  if (unwind_tables_find (site->tables, rule_address (rule), fde))
    return true;
  if (site->complete)
    site->complete (rule->object);
  return unwind_tables_find (unwind_tables_next (site->tables),
                             rule_address (rule), fde);
}

static bool
read_row (const struct rule *rule, const struct eh_fde *fde, struct row *row)
{
  if (!row_from_fde (fde->section, fde, rule_address (rule), row))
    return false;
  /* On aarch64, the resolver of lazy bindings puts its CFA below the two words
     that the PLT has pushed, although its caller's stack ends above them.  */
  const struct column *link = &row->columns[RETURN_REGISTER];
  struct column *sp = &row->columns[STACK_REGISTER];
  if (link->kind == COLUMN_AT_CFA && link->value == sizeof (uintptr_t)
      && sp->kind == COLUMN_SAME)
    *sp = (struct column){ COLUMN_IS_CFA, 0, 2 * sizeof (uintptr_t) };
  return true;
}

/* Some assembly code opens and closes an FDE, and describes nothing.  */
static bool
is_hollow (struct memory *code, const struct eh_fde *fde)
{
  for (const uint8_t *at = fde->program.at; at < fde->program.end; at++)
    if (*at)
      return false;
  return code_opens_frame (code, fde->start);
}

static enum trace
trace (const struct rule *rule, struct memory *code, struct row *row)
{
  return code_trace (code, rule->pc, rule->flags & RULE_FOLLOWS_CALL,
                     rule->object ? LONG_TRACE : SHORT_TRACE, row);
}

static bool
pack_column (struct column column, int16_t *saved)
{
  int32_t words = column.value / (int32_t)sizeof (uintptr_t);
  *saved = column.kind == COLUMN_SAME ? SAVED_NOWHERE : SAVED_AND_LOST;
  if (column.kind != COLUMN_AT_CFA)
    return column.kind == COLUMN_SAME || column.kind == COLUMN_UNDEFINED;
  *saved = (int16_t)words;
  return column.value % sizeof (uintptr_t) == 0 && words < 0
         && words > SAVED_AND_LOST;
}

/* Put ROW into RULE if it fits, and return the kind of rule that makes.  */
static enum rule_kind
pack_row (const struct row *row, struct rule *rule)
{
  bool fits = row->cfa.kind == COLUMN_IS_REGISTER
              && row->return_column == RETURN_REGISTER
              && row->columns[STACK_REGISTER].kind == COLUMN_SAME;
  int16_t *saved = rule->saved;
  if (row->columns[row->return_column].kind == COLUMN_UNDEFINED)
    return RULE_ROOT;
  rule->cfa_register = row->cfa.base;
  rule->cfa_offset = row->cfa.value;
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    if (is_kept (number))
      fits &= pack_column (row->columns[number], saved++);
    else if (number != STACK_REGISTER
             && row->columns[number].kind != COLUMN_SAME)
      rule->flags |= RULE_SAVES_SCRATCH;
  return fits ? RULE_OFFSETS : RULE_ROW;
}

/* In a prologue or an epilogue that the unwind data may not describe, the code
   itself knows better.  */
static void
mend_edges (struct rule *rule, struct memory *code, const struct eh_fde *fde,
            bool has_frame)
{
  struct rule traced = { .pc = rule->pc, .object = rule->object };
  struct row row;
  uintptr_t from = rule->pc - fde->start > UNDESCRIBED_REACH
                       ? rule->pc - UNDESCRIBED_REACH
                       : fde->start;
  if (code_changes_frame (code, from, rule->pc)
      && code_trace (code, rule->pc, false,
                     has_frame ? EPILOGUE_TRACE : LONG_TRACE, &row)
             == TRACE_ROW
      && pack_row (&row, &traced) == RULE_OFFSETS)
    {
      traced.flags = rule->flags;
      *rule = traced;
    }
}

static uint16_t
reach (uint64_t distance)
{
  return distance < RUNNING_GRANULE ? distance : RUNNING_GRANULE;
}

/* Unwind data goes on saying that a register is saved after the epilogue has
   popped it, and a copy of the stack has nothing below the stack pointer.  */
static void
mend_popped (struct rule *rule, struct memory *code, const struct eh_fde *fde)
{
  register_set below = 0;
  int16_t *saved = rule->saved;
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    if (is_kept (number) && *saved++ != SAVED_AND_LOST
        && rule->cfa_offset + saved[-1] * (int)sizeof (uintptr_t) < 0)
      below |= register_bit (number);
  if (!below || rule->cfa_register != STACK_REGISTER)
    return;
  below &= code_restored_registers (code, fde->start, fde->end, rule->pc);
  saved = rule->saved;
  for (unsigned number = 0; number < REGISTER_COUNT;
       saved += is_kept (number++))
    if (below & register_bit (number))
      {
        *saved = SAVED_NOWHERE;
        rule->before = 0;
      }
}

static enum rule_kind
choose_from_fde (struct rule *rule, const struct site *site,
                 const struct eh_fde *fde)
{
  struct memory *code = site->code;
  struct row row;
  rule->flags |= RULE_HAS_FDE;
  if (fde->cie.is_signal_frame)
    {
      if (code_is_signal_return (code, rule->pc))
        return RULE_SIGNAL;
      rule->flags |= RULE_INTERRUPTS;
    }
  if (!read_row (rule, fde, &row))
    return RULE_NONE;
  enum rule_kind kind = pack_row (&row, rule);
  bool has_frame = rule->cfa_register != STACK_REGISTER
                   || rule->cfa_offset != CALL_PUSHES;
  if (kind != RULE_OFFSETS)
    return kind;
  if (!has_frame && is_context_root (code, fde->start))
    return RULE_ROOT;
  if (!has_frame && is_hollow (code, fde))
    {
      rule->flags &= ~RULE_HAS_FDE;
      return trace (rule, code, &row) == TRACE_ROW ? pack_row (&row, rule)
                                                   : RULE_NONE;
    }
  if (UNDESCRIBED_REACH > 0 && !(rule->flags & RULE_FOLLOWS_CALL))
    mend_edges (rule, code, fde, has_frame);
  else if (!(rule->flags & RULE_FOLLOWS_CALL))
    {
      rule->before = reach (rule->pc - row.start);
      rule->after = reach (row.end - 1 - rule->pc);
      mend_popped (rule, code, fde);
    }
  return kind;
}

/* In code that was built without frame pointers, the register may still hold
   that of some distant caller.  */
static bool
may_keep_frame_pointer (const struct rule *rule, const struct site *site)
{
  return !site->tables
         || code_has_frame_setup (
             site->code, unwind_tables_gap (site->tables, rule_address (rule)),
             rule->pc);
}

static enum rule_kind
choose_from_code (struct rule *rule, const struct site *site)
{
  struct memory *code = site->code;
  struct row row;
  if (code_is_signal_return (code, rule->pc))
    return RULE_SIGNAL;
  if (site->tables
      && code_is_startup (code, site->tables->entry, rule_address (rule)))
    return RULE_ROOT;
  enum trace found = trace (rule, code, &row);
  /* A compiler's opaque frame is a realigned one, whose prologue misleads.  */
  if ((site->tables ? found == TRACE_NO_RETURN : found != TRACE_ROW)
      && !(rule->flags & RULE_FOLLOWS_CALL)
      && code_trace_prologue (code, rule->pc, &row)
      && pack_row (&row, rule) == RULE_OFFSETS)
    return RULE_OFFSETS;
  switch (found)
    {
    case TRACE_ROW:
      return pack_row (&row, rule);
    case TRACE_OPAQUE:
      return RULE_NONE;
    case TRACE_FRAME_POINTER:
      rule->flags |= RULE_LOSES_SP;
      return RULE_FRAME_POINTER;
    default:
      if (site->tables && (rule->flags & RULE_FOLLOWS_CALL)
          && code_passes_result_on (code, rule->pc))
        return RULE_ROOT;
      return may_keep_frame_pointer (rule, site) ? RULE_FRAME_POINTER
                                                 : RULE_NONE;
    }
}

/* RULE_NO_FRAME if the code is not Go's.  */
static enum rule_kind
choose_from_go (struct rule *rule, const struct site *site, bool is_running)
{
  struct row row;
  enum go_frame frame = site->tables
                            ? go_row (site->tables, site->code, rule->pc,
                                      is_running, &row, &rule->slot)
                            : GO_FRAME_NONE;
  switch (frame)
    {
    case GO_FRAME_NONE:
      return RULE_NO_FRAME;
    case GO_FRAME_ROOT:
      return RULE_ROOT;
    case GO_FRAME_OPAQUE:
      return RULE_NONE;
    default:
      rule->flags |= RULE_HAS_FDE
                     | (frame == GO_FRAME_INTERRUPTS ? RULE_INTERRUPTS : 0)
                     | (frame == GO_FRAME_CALLS_C ? RULE_CALLS_C : 0);
      return pack_row (&row, rule) == RULE_OFFSETS ? RULE_OFFSETS : RULE_NONE;
    }
}

/* For a return address that no call precedes.  Runtimes push such addresses:
   Go that of a goroutine's root, Java's interpreter that of its next step.  */
static enum rule_kind
choose_without_call (struct rule *rule, const struct site *site)
{
  uint8_t byte;
  if (code_is_signal_return (site->code, rule->pc))
    return RULE_SIGNAL;
  if (site->tables)
    return choose_from_go (rule, site, false) == RULE_ROOT ? RULE_ROOT
                                                           : RULE_NO_FRAME;
  rule->flags |= RULE_IS_DOUBTFUL;
  return memory_copy (site->code, rule->pc, &byte, 1) ? RULE_FRAME_POINTER
                                                      : RULE_NO_FRAME;
}

static enum rule_kind
choose (struct rule *rule, const struct site *site, bool is_running)
{
  struct eh_fde fde;
  uintptr_t target;
  if (!is_running)
    {
      if (is_context_root (site->code, rule->pc))
        return RULE_ROOT;
      if (!code_follows_call (site->code, rule->pc, &target))
        return choose_without_call (rule, site);
      rule->flags |= RULE_FOLLOWS_CALL;
    }
  if (find_fde (rule, site, &fde))
    return choose_from_fde (rule, site, &fde);
  enum rule_kind kind = choose_from_go (rule, site, is_running);
  return kind == RULE_NO_FRAME ? choose_from_code (rule, site) : kind;
}

static uint32_t
fingerprint_at (struct memory *code, uintptr_t pc)
{
  uint64_t words[4] = { 0 };
  uint64_t sum = 0;
  memory_copy (code, pc - sizeof *words, words, sizeof *words);
  memory_copy (code, pc, words + 1, sizeof words - sizeof *words);
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    sum = (sum ^ sum >> 32 ^ words[i]) * GOLDEN_RATIO;
  return sum >> 32;
}

/* Whether RULE holds at PC; it is then moved there.  */
static bool
extends_to (struct rule *rule, uintptr_t pc)
{
  uintptr_t offset = pc - (rule->pc - rule->before);
  uintptr_t span = rule->before + rule->after;
  if (offset > span)
    return false;
  if (pc != rule->pc)
    {
      rule->pc = pc;
      rule->frame_size = 0;
      rule->before = offset;
      rule->after = span - offset;
    }
  return true;
}

struct rule *
rule_for (struct rule_cache *cache, struct address_space *space, void *object,
          uintptr_t pc, bool is_running)
{
  uint64_t hash
      = (is_running && object ? pc / RUNNING_GRANULE : pc) * GOLDEN_RATIO
        >> 32;
  uint32_t fingerprint = object ? 0 : fingerprint_at (space->code, pc);
  struct rule *set = is_running
                         ? cache->running[hash * RUNNING_RULE_SETS >> 32]
                         : cache->returns[hash * RETURN_RULE_SETS >> 32];
  for (unsigned way = 0; pc && way < RULE_WAYS; way++)
    if (set[way].object == object && set[way].fingerprint == fingerprint
        && extends_to (&set[way], pc))
      return &set[way];

  struct rule *rule = &cache->passing;
  *rule = (struct rule){ .pc = pc,
                         .object = object,
                         .fingerprint = fingerprint };
  struct site site;
  if (!enter (&site, space, rule))
    {
      rule->kind = is_running ? RULE_NONE : RULE_NO_FRAME;
      return rule;
    }
  rule->kind = choose (rule, &site, is_running);
  leave (space, rule);
  for (unsigned way = RULE_WAYS - 1; way > 0; way--)
    set[way] = set[way - 1];
  *set = *rule;
  return set;
}

/* In the last instructions of a function that realigns its stack, gcc still
   says that the frame pointer is saved where it points, though it has been
   restored and so points outside the frame.  */
static void
mend_epilogue (struct row *row, struct memory *stack,
               const struct registers *registers)
{
  struct column *column = &row->columns[FRAME_REGISTER];
  uintptr_t base, sp, fp;
  if (column->kind == COLUMN_AT_EXPRESSION
      && row->cfa.kind == COLUMN_IS_REGISTER
      && register_get (registers, stack, row->cfa.base, &base)
      && register_get (registers, stack, STACK_REGISTER, &sp)
      && register_get (registers, stack, FRAME_REGISTER, &fp)
      && (fp < sp || fp >= base + row->cfa.value))
    column->kind = COLUMN_SAME;
}

static bool
apply_row (const struct rule *rule, const struct site *site,
           struct memory *stack, struct registers *registers)
{
  const struct eh_frame *frames = NULL;
  struct eh_fde fde;
  struct row row;
  uintptr_t value;
  if (rule->flags & RULE_HAS_FDE)
    {
      if (!find_fde (rule, site, &fde) || !read_row (rule, &fde, &row))
        return false;
      frames = fde.section;
    }
  else if (trace (rule, site->code, &row) != TRACE_ROW)
    return false;
  if (!(rule->flags & RULE_INTERRUPTS))
    mend_epilogue (&row, stack, registers);
  if (!row_apply (&row, frames, stack, registers)
      || !register_get (registers, stack, row.return_column, &value))
    return false;
  register_set_value (registers, RETURN_REGISTER, value);
  return true;
}

bool
rule_apply_row (const struct rule *rule, struct address_space *space,
                struct registers *registers)
{
  struct site site;
  if (!enter (&site, space, rule))
    return false;
  registers->vector_size = space->vector_size ? space->vector_size () : 0;
  bool is_done = apply_row (rule, &site, space->stack, registers);
  leave (space, rule);
  return is_done;
}

bool
rule_frame_size (struct rule *rule, struct address_space *space,
                 uintptr_t *size)
{
  struct site site;
  if (!rule->frame_size && enter (&site, space, rule))
    {
      struct eh_fde fde;
      uint32_t found;
      bool is_fixed = find_fde (rule, &site, &fde)
                      && code_frame_size (site.code, fde.start, fde.end,
                                          rule->pc, &found);
      rule->frame_size = is_fixed ? (int32_t)found + 1 : -1;
      leave (space, rule);
    }
  *size = rule->frame_size - 1;
  return rule->frame_size > 0;
}

bool
rule_calls_described_code (const struct rule *rule,
                           struct address_space *space)
{
  struct site site;
  struct eh_fde fde;
  uintptr_t target;
  if (!rule->object || !enter (&site, space, rule))
    return false;
  bool is_described = code_follows_call (site.code, rule->pc, &target)
                      && unwind_tables_find (site.tables, target, &fde)
                      && !code_is_stub (site.code, target);
  leave (space, rule);
  return is_described;
}

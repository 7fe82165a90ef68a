#include "unwind/code.h"

#include "unwind/effects.h"

#include <limits.h>

enum
{
  /* In instructions.  */
  OPENING_LENGTH = 6,
  EPILOGUE_LENGTH = 16,
  /* More paths are tried only while none has led to a return.  */
  PATHS_COMPARED = 4,
  MAX_PATHS = 32,
  /* In bytes.  */
  MAX_STARTUP_SIZE = 256,
  SEARCH_CHUNK = 256,
  MAX_SEARCH = 16 * 1024,
  MAX_FUNCTION_SIZE = 256 * 1024
};

bool
code_follows_call (struct memory *code, uintptr_t address, uintptr_t *target)
{
  struct instruction call;
  for (size_t i = 0; i < sizeof call_lengths; i++)
    if (decode (code, address - call_lengths[i], &call)
        && call.flow == FLOW_CALL && call.next == address)
      {
        *target = call.target;
        return true;
      }
  return false;
}

bool
code_is_signal_return (struct memory *code, uintptr_t address)
{
  for (size_t i = 0; i < sizeof signal_trampoline_steps; i++)
    if (memory_equals (code, address - signal_trampoline_steps[i],
                       signal_trampoline, sizeof signal_trampoline))
      return true;
  return false;
}

/* How the code at ADDRESS begins.  */
struct opening
{
  enum flow flow;    /* Of the first instruction that does not just go on.  */
  bool lowers_stack; /* Before that one.  */
  bool drops_frame_pointer; /* With nowhere to have saved it.  */
};

static struct opening
read_opening (struct memory *code, uintptr_t address)
{
  struct opening opening = { FLOW_NEXT, false, false };
  struct instruction it = { .next = address };
  for (unsigned count = 0; count < OPENING_LENGTH; count++)
    {
      opening.flow = decode (code, it.next, &it) ? it.flow : FLOW_UNKNOWN;
      if (opening.flow != FLOW_NEXT)
        break;
      if (!opening.lowers_stack
          && (it.changed & register_bit (FRAME_REGISTER)))
        opening.drops_frame_pointer = true;
      for (unsigned i = 0; i < it.move_count; i++)
        opening.lowers_stack |= it.moves[i].number == STACK_REGISTER
                                && it.moves[i].base == STACK_REGISTER
                                && it.moves[i].offset < 0;
    }
  return opening;
}

bool
code_is_stub (struct memory *code, uintptr_t address)
{
  struct opening opening = read_opening (code, address);
  return !opening.lowers_stack
         && (opening.flow == FLOW_LEAVE || opening.flow == FLOW_JUMP);
}

bool
code_opens_frame (struct memory *code, uintptr_t start)
{
  return read_opening (code, start).lowers_stack;
}

static bool
sets (const struct instruction *it, unsigned number)
{
  for (unsigned i = 0; i < it->move_count; i++)
    if (it->moves[i].kind != MOVE_STORE && it->moves[i].number == number)
      return true;
  return false;
}

bool
code_changes_frame (struct memory *code, uintptr_t start, uintptr_t pc)
{
  struct instruction it = { .next = start };
  while (it.next < pc && decode (code, it.next, &it))
    if (sets (&it, STACK_REGISTER) || sets (&it, FRAME_REGISTER))
      return true;
  return false;
}

bool
code_has_frame_setup (struct memory *code, uintptr_t start, uintptr_t pc)
{
  uint8_t bytes[SEARCH_CHUNK + sizeof (uint32_t)];
  if (pc - start > MAX_SEARCH)
    start = pc - MAX_SEARCH;
  while (pc > start)
    {
      size_t size = pc - start < SEARCH_CHUNK ? pc - start : SEARCH_CHUNK;
      pc -= size;
      size_t copied
          = memory_copy (code, pc, bytes, size + sizeof (uint32_t) - 1);
      for (size_t i = 0; i + sizeof (uint32_t) <= copied; i++)
        {
          uint32_t word;
          __builtin_memcpy (&word, bytes + i, sizeof word);
          if (is_frame_setup (word))
            return true;
        }
    }
  return false;
}

/* A library's entry may be any function.  One that means to return keeps its
   caller's frame pointer, and makes a frame before it calls.  */
bool
code_is_startup (struct memory *code, uintptr_t entry, uintptr_t address)
{
  if (address - entry >= MAX_STARTUP_SIZE)
    return false;
  struct opening opening = read_opening (code, entry);
  if (!opening.drops_frame_pointer
      && (opening.flow != FLOW_CALL || opening.lowers_stack))
    return false;
  struct instruction it = { .next = entry };
  while (decode (code, it.next, &it))
    if (it.next > address)
      return true;
    else if (it.flow == FLOW_LEAVE || it.flow == FLOW_UNKNOWN)
      break;
  return false;
}

bool
code_passes_result_on (struct memory *code, uintptr_t pc)
{
  struct instruction it;
  uintptr_t target;
  return code_follows_call (code, pc, &target) && !target
         && decode (code, pc, &it)
         && (it.flow != FLOW_NEXT || decode (code, it.next, &it))
         && it.flow == FLOW_CALL && it.target;
}

register_set
code_restored_registers (struct memory *code, uintptr_t start, uintptr_t end,
                         uintptr_t pc)
{
  register_set restored = KEPT_REGISTERS;
  struct instruction it = { .next = pc };
  for (unsigned n = 0; n < EPILOGUE_LENGTH && decode (code, it.next, &it); n++)
    {
      for (unsigned i = 0; i < it.move_count; i++)
        if (it.moves[i].kind == MOVE_LOAD)
          restored &= ~register_bit (it.moves[i].number);
      if (it.flow == FLOW_LEAVE || it.flow == FLOW_UNKNOWN
          || (it.flow == FLOW_JUMP
              && (it.target <= start || it.target >= end)))
        return restored;
      if (it.flow != FLOW_NEXT)
        break;
    }
  return 0;
}

bool
code_trace_prologue (struct memory *code, uintptr_t pc, struct row *row)
{
  struct effects effects;
  struct instruction it = { .next = pc }, leave;
  start_instruction (&leave, 0);
  add_move (&leave, MOVE_ADD, STACK_REGISTER, FRAME_REGISTER, 16);
  add_move (&leave, MOVE_LOAD, RETURN_REGISTER, FRAME_REGISTER, 8);
  add_move (&leave, MOVE_LOAD, FRAME_REGISTER, FRAME_REGISTER, 0);
  effects_start (&effects);
  for (unsigned n = 0; FRAME_RECORD_IS_ON_TOP && n < OPENING_LENGTH
                       && decode (code, it.next, &it) && it.flow == FLOW_NEXT;
       n++)
    {
      effects_add (&effects, &it);
      struct origin fp = effects.registers[FRAME_REGISTER];
      if (fp.kind == ORIGIN_SUM && fp.base == STACK_REGISTER)
        {
          effects_add (&effects, &leave);
          return effects_to_row (&effects, row);
        }
    }
  return false;
}

/* One way through a function.  */
struct path
{
  struct effects effects;
  /* Bit N, counted round and round, says whether the Nth branch is taken.  */
  uint32_t choices;
  bool goes_back; /* Otherwise only forward branches are ever taken.  */
  unsigned length;
  unsigned calls;
  /* After a call that never returns, the path runs into the next function,
     which takes the stack pointer as it is here for that of its entry.  */
  struct origin false_entry;
};

static uintptr_t
choose_next (struct path *path, uintptr_t pc, const struct instruction *it)
{
  bool jumps = it->flow == FLOW_JUMP;
  if (it->flow == FLOW_BRANCH && (it->target > pc || path->goes_back))
    {
      jumps = path->choices & 1;
      path->choices = path->choices >> 1 | path->choices << 31;
    }
  return jumps ? it->target : it->next;
}

static bool
has_strayed (const struct path *path)
{
  int64_t distance;
  return origin_distance (path->false_entry,
                          path->effects.registers[STACK_REGISTER], &distance)
         && distance == CALL_PUSHES;
}

/* Follow PATH from PC; true if it leaves the function within STEPS.  */
static bool
follow (struct path *path, struct memory *code, uintptr_t pc,
        bool follows_call, unsigned steps)
{
  struct instruction it;
  effects_start (&path->effects);
  while (path->length++ < steps && decode (code, pc, &it)
         && it.flow != FLOW_UNKNOWN)
    {
      if (follows_call && (it.is_padding || code_opens_frame (code, pc)))
        path->false_entry = path->effects.registers[STACK_REGISTER];
      follows_call = it.flow == FLOW_CALL;
      path->calls += follows_call;
      effects_add (&path->effects, &it);
      if (it.flow == FLOW_LEAVE)
        return !has_strayed (path);
      pc = choose_next (path, pc, &it);
    }
  return false;
}

/* Skipping all that can be skipped is mostly the shortest way out, and
   skipping nothing the likeliest.  The other paths are scattered.  */
static struct path
nth_path (unsigned n)
{
  if (n < 2)
    return (struct path){ .choices = n ? 0 : UINT32_MAX };
  return (struct path){ .choices = n * 0x9e3779b97f4a7c15 >> 32,
                        .goes_back = true };
}

/* Any call may be one that never returns, so the path with the fewest is the
   surest.  */
enum trace
code_trace (struct memory *code, uintptr_t pc, bool follows_call,
            unsigned steps, struct row *row)
{
  enum trace best = TRACE_NO_RETURN;
  unsigned fewest = UINT_MAX;
  unsigned spent = 0;
  for (unsigned n = 0;
       fewest && spent < PATHS_COMPARED * steps
       && n < (best == TRACE_NO_RETURN ? MAX_PATHS : PATHS_COMPARED);
       n++)
    {
      struct path path = nth_path (n);
      struct row found;
      bool returns = follow (&path, code, pc, follows_call, steps);
      spent += path.length;
      if (!returns || path.calls >= fewest)
        continue;
      struct origin fp = path.effects.registers[FRAME_REGISTER];
      if (effects_to_row (&path.effects, &found))
        {
          fewest = path.calls;
          *row = found;
          best = TRACE_ROW;
        }
      else if (best < TRACE_FRAME_POINTER)
        best
            = fp.kind == ORIGIN_WORD && fp.base == FRAME_REGISTER && !fp.offset
                  ? TRACE_FRAME_POINTER
                  : TRACE_OPAQUE;
    }
  return best;
}

/* A pass over a function in the order of its addresses.  Compilers keep the
   stack at one depth wherever paths part, so what holds at the first fork
   holds for each block that the one before does not fall into.  */
struct sweep
{
  struct effects effects;
  bool has_set_sp; /* In the last instruction.  */
  bool has_forked;
  struct origin body_sp;
  struct origin body_fp;
  int64_t body_size;
};

static bool
sweep_size (const struct sweep *sweep, int64_t *size)
{
  const struct origin *registers = sweep->effects.registers;
  return origin_distance (registers[STACK_REGISTER], registers[FRAME_REGISTER],
                          size)
         && *size >= 0;
}

/* Take in the instruction IT; false if the frame's size is not fixed.  */
static bool
sweep_over (struct sweep *sweep, const struct instruction *it, bool is_before)
{
  struct origin *registers = sweep->effects.registers;
  int64_t size;
  bool has_frame = sweep_size (sweep, &size);
  /* The depth of the stack is not known until a loop that probes it ends.  */
  if (sweep->has_set_sp && it->flow == FLOW_BRANCH && it->target < it->next
      && !is_before)
    return false;
  sweep->has_set_sp = sets (it, STACK_REGISTER);
  effects_add (&sweep->effects, it);
  if (has_frame && registers[STACK_REGISTER].kind != ORIGIN_SUM)
    return false;

  bool forks = it->flow == FLOW_UNKNOWN
               || (it->flow != FLOW_CALL && it->target >= it->next);
  if (has_frame && forks && !sweep->has_forked)
    {
      sweep->has_forked = true;
      sweep->body_sp = registers[STACK_REGISTER];
      sweep->body_fp = registers[FRAME_REGISTER];
      sweep->body_size = size;
    }
  if (has_frame && forks && is_before && it->flow == FLOW_BRANCH
      && size != sweep->body_size)
    return false;

  if (it->flow == FLOW_JUMP || it->flow == FLOW_LEAVE
      || it->flow == FLOW_UNKNOWN)
    {
      effects_start (&sweep->effects);
      if (sweep->has_forked)
        {
          registers[STACK_REGISTER] = sweep->body_sp;
          registers[FRAME_REGISTER] = sweep->body_fp;
        }
    }
  return true;
}

bool
code_frame_size (struct memory *code, uintptr_t start, uintptr_t end,
                 uintptr_t pc, uint32_t *size)
{
  struct sweep sweep = { .has_forked = false };
  struct instruction it = { .next = start };
  int64_t found = -1;
  if (end - start > MAX_FUNCTION_SIZE)
    return false;
  effects_start (&sweep.effects);
  /* An alloca that lies after PC may have run before it.  */
  while (it.next < end)
    if (!decode (code, it.next, &it) || !sweep_over (&sweep, &it, it.next < pc)
        || (it.next == pc && !sweep_size (&sweep, &found)))
      return false;
  *size = (uint32_t)found;
  return found >= 0 && found < INT32_MAX;
}

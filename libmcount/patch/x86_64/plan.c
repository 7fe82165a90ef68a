#include "libmcount/patch/x86_64/plan.h"

#include "libmcount/patch/x86_64/emit.h"

enum
{
  LONGEST_LEAF = 32,
  LONGEST_LOOP = 120,
  FUNCTION_ALIGNMENT = 16,
  FLAG_SEARCH = 24, /* Instructions.  */
  RSP = 4
};

/* Sites are in the order of addresses, so PART only has to move on.  */
static struct part *
part_of_site (struct part *part, const struct site *site)
{
  while (part_end (part) < site->end)
    part++;
  return part;
}

/* The cold part of a function without a frame starts like a function.  Some
   compilers make conditional tail calls too, but they align functions.  */
static bool
is_cold (const struct code *code, const struct part *part)
{
  bool is_aligned
      = (uintptr_t)(code->text + part->start) % FUNCTION_ALIGNMENT == 0;
  return !(part->flags & (PART_IS_PROVEN | PART_IS_POINTED_AT))
         && (part->flags & PART_JUMPS_INTO_OTHER
             || (part->flags & PART_IS_BRANCHED_TO && !is_aligned));
}

/* The instruction at AT, with a hook's call as the nop that will replace it.
   False past the end of PART.  */
static bool
fetch (const struct scan *scan, const struct part *part, uint32_t at,
       struct x86_instruction *it)
{
  if (at < part->start || at >= part_end (part)
      || !x86_decode (scan->code.text + at, part_end (part) - at, true, it))
    return false;
  if (is_call (it) && calls_hook (scan, it, at + it->length))
    *it = (struct x86_instruction){ .length = it->length,
                                    .flow = X86_NEXT,
                                    .opcode = 0x90 };
  return true;
}

static bool
reads_flags (const struct x86_instruction *it)
{
  unsigned opcode = it->opcode, variant = it->reg & 7;
  if (it->is_vector)
    return false;
  if (it->map) /* cmov, jcc and set; adcx and adox.  */
    return it->map == 1 ? opcode >> 4 == 4 || opcode >> 5 == 4
                        : it->map == 2 && opcode == 0xf6;
  /* adc and sbb, and rcl and rcr.  */
  if ((opcode & 0xfc) == 0x80 || (opcode & 0xfe) == 0xc0
      || (opcode & 0xfc) == 0xd0)
    return variant == 2 || variant == 3;
  /* adc and sbb, jcc, loope and loopne, pushf, lahf and cmc.  */
  return opcode >> 4 == 1 || opcode >> 4 == 7 || (opcode & 0xfe) == 0xe0
         || opcode == 0x9c || opcode == 0x9f || opcode == 0xf5;
}

/* Moves, pushes, nops, and most of what works on vectors.  */
static bool
keeps_flags (const struct x86_instruction *it)
{
  unsigned opcode = it->opcode;
  if (it->map == 0)
    return opcode >> 4 == 5 || opcode == 0x63 || opcode >> 4 == 0xb
           || (opcode >= 0x86 && opcode <= 0x99) || (opcode & 0xfe) == 0xc6;
  return it->map == 1
         && (opcode >> 4 == 1 || (opcode & 0xfe) == 0x28
             || (opcode >= 0x50 && opcode < 0x80) || (opcode & 0xf6) == 0xb6
             || opcode >= 0xd0);
}

/* The size of the instruction at BYTES if it pushes a register or copies one
   to another, or 0.  */
static size_t
shuffle_size (const uint8_t *bytes)
{
  bool has_rex = *bytes >> 4 == 4;
  bytes += has_rex;
  if (*bytes >> 3 == 0x50 >> 3)
    return 1 + has_rex;
  return bytes[0] == 0x89 && bytes[1] >= 0xc0 ? 2 + has_rex : 0;
}

/* Stubs change the flags, which only assembly code takes from its caller.  */
static bool
takes_flags (const struct scan *scan, const struct part *part)
{
  uintptr_t at = (uintptr_t)scan->code.text + part->start;
  size_t left = part->size;
  struct x86_instruction it;
  for (int i = 0; i < FLAG_SEARCH; i++)
    {
      /* Most functions start with these, which need no decoding.  */
      for (size_t size;
           left > 3 && (size = shuffle_size ((const uint8_t *)at)); at += size)
        left -= size;
      if (!left)
        left = bytes_in_segment (scan->elf, at, PF_R | PF_X);
      if (!x86_decode ((const uint8_t *)at, left, true, &it))
        return false;
      if (it.flow != X86_JUMP && !keeps_flags (&it))
        return reads_flags (&it);
      at += it.length + (it.flow == X86_JUMP ? it.immediate : 0);
      left = it.flow == X86_JUMP ? 0 : left - it.length;
    }
  return false;
}

static bool
is_pinned (const struct scan *scan, uint32_t start, uint32_t end)
{
  for (uint32_t at = start; at < end && at < scan->code.size; at++)
    if (has_bit (scan->pinned, at))
      return true;
  return false;
}

static bool
is_movable (const struct x86_instruction *it)
{
  /* Of the branches, loop, jrcxz and xbegin have no long form.  A system call
     stays where the program and the sampler expect a thread to wait.  */
  if (it->flow == X86_BRANCH)
    return it->map == 1 || it->opcode >> 4 == 7;
  /* An operand without a SIB byte cannot depend on the stack pointer.  */
  if (it->flow == X86_INDIRECT_CALL)
    return it->rm_is_register || it->is_pc_relative
           || (it->has_base && !it->scale && (it->rm & 7) != RSP);
  return it->flow != X86_ODD && !is_system_call (it);
}

/* The first instructions of a function, for its stubs to carry.  */
struct move
{
  uint32_t end;
  uint32_t copy_size;
  bool has_call; /* As its last instruction.  */
  bool has_branch;
  bool must_change;
  bool leaves; /* Its last instruction does not run on.  */
};

/* Add instructions to MOVE until it reaches END or leaves the function.  */
static bool
extend (const struct scan *scan, const struct part *part, struct move *move,
        uint32_t end)
{
  do
    {
      struct x86_instruction it;
      if (move->has_call || !fetch (scan, part, move->end, &it)
          || !is_movable (&it))
        return false;
      move->end += it.length;
      move->copy_size += copy_size (&it);
      move->has_call = is_call (&it);
      move->has_branch |= it.flow == X86_BRANCH;
      move->must_change |= is_direct (&it) || is_call (&it) || is_nop (&it)
                           || it.is_pc_relative;
      move->leaves = leaves_for_good (&it) || is_call (&it);
    }
  while (move->end < end && !move->leaves);
  return true;
}

static void
adopt (struct part *part, const struct move *move)
{
  part->moved = move->end - part_entry (part);
  part->copy_size = move->copy_size + (move->leaves ? 0 : JUMP_SIZE);
  part->flags &= ~PART_MOVES_PLAINLY;
  if (!move->must_change)
    part->flags |= PART_MOVES_PLAINLY;
}

/* Take room for a jump out of the padding within a short jump's reach.  */
static bool
find_hop (struct code *code, struct part *part)
{
  int64_t from = part_entry (part) + SHORT_JUMP_SIZE;
  struct part *it = part;
  while (it > code->parts && it->start - from >= INT8_MIN)
    it--;
  for (; it < code->parts + code->part_count && it->start - from < INT8_MAX;
       it++)
    {
      int64_t distance = part_end (it) + it->padding_end - JUMP_SIZE - from;
      if (it->padding_end - it->padding_start >= JUMP_SIZE && distance
          && distance >= INT8_MIN && distance <= INT8_MAX)
        {
          it->padding_end -= JUMP_SIZE;
          part->hop = (int8_t)distance;
          return true;
        }
    }
  return false;
}

/* Try to start PART with a jump of SIZE bytes.  */
static bool
plan_jump (struct scan *scan, struct part *part, uint32_t size, bool may_call)
{
  uint32_t end = part_entry (part) + size;
  struct move move = { .end = part_entry (part) };
  if (part->inner_targets & ((1U << (part->kept + size)) - 1)
      || is_pinned (scan, part->start + 1, end)
      || !extend (scan, part, &move, end) || (move.has_call && !may_call))
    return false;
  /* The jump may run over the function's end, into padding.  */
  uint32_t excess = end > move.end ? end - move.end : 0;
  if (excess
      && (move.end != part_end (part) || move.has_call
          || excess > part->padding_end))
    return false;
  part->padding_start = excess;
  if (size == SHORT_JUMP_SIZE && !find_hop (&scan->code, part))
    {
      part->padding_start = 0;
      return false;
    }
  adopt (part, &move);
  return true;
}

static bool
starts_instruction (const struct scan *scan, const struct part *part,
                    uint32_t target)
{
  struct x86_instruction it;
  uint32_t at = part->start;
  while (at < target && fetch (scan, part, at, &it))
    at += it.length;
  return at == target;
}

/* The end of the last branch of PART that leads to before END, or END.  */
static uint32_t
end_of_loops (const struct scan *scan, const struct part *part, uint32_t end)
{
  struct x86_instruction it;
  uint32_t last = end;
  for (uint32_t at = part->start; fetch (scan, part, at, &it);)
    {
      at += it.length;
      uint64_t target = at + it.immediate;
      if (!is_direct (&it) || is_call (&it) || target < part->start
          || target >= end)
        continue;
      if (!starts_instruction (scan, part, target))
        return UINT32_MAX;
      last = at > last ? at : last;
    }
  return last;
}

/* Move the first bytes together with all code that branches among them.  */
static bool
plan_loop (const struct scan *scan, struct part *part)
{
  struct move move = { .end = part_entry (part) };
  for (uint32_t end = move.end + JUMP_SIZE; move.end < end;)
    {
      while (move.end < end)
        if (end - part->start > LONGEST_LOOP
            || !extend (scan, part, &move, end) || move.has_call)
          return false;
      end = end_of_loops (scan, part, move.end);
    }
  if (is_pinned (scan, part->start + 1, move.end))
    return false;
  adopt (part, &move);
  return true;
}

/* Only functions that call nothing keep data below the stack pointer.  */
static bool
uses_red_zone (const struct scan *scan, const struct part *part)
{
  struct x86_instruction it;
  for (uint32_t at = part->start;
       fetch (scan, part, at, &it) && !is_call (&it); at += it.length)
    if (it.has_base && it.rm == RSP && it.displacement < 0)
      return true;
  return false;
}

static bool
plan_entry (struct scan *scan, struct part *part, bool may_move_calls)
{
  /* An entry stub would overwrite that data, if this is a cold part.  */
  if (!(part->flags & PART_IS_PROVEN) && part->parent != NO_PART
      && uses_red_zone (scan, &scan->code.parts[part->parent]))
    return false;
  return plan_jump (scan, part, JUMP_SIZE, false)
         || plan_jump (scan, part, SHORT_JUMP_SIZE, false)
         || (part->inner_targets && plan_loop (scan, part))
         || plan_jump (scan, part, JUMP_SIZE, may_move_calls)
         || plan_jump (scan, part, SHORT_JUMP_SIZE, may_move_calls);
}

/* A short function without branches runs whole in its stubs, which spares the
   jump back.  */
static void
plan_leaf (const struct scan *scan, struct part *part)
{
  struct move move = { .end = part_entry (part) };
  if (part_end (part) - move.end <= LONGEST_LEAF && !part->inner_targets
      && extend (scan, part, &move, part_end (part)) && move.leaves
      && !move.has_call && !move.has_branch
      && move.end >= part_entry (part) + part->moved)
    adopt (part, &move);
}

static void
plan_part (struct scan *scan, struct part *part, bool may_move_calls)
{
  if (is_cold (&scan->code, part))
    part->flags &= ~PART_IS_FUNCTION;
  if (!(part->flags & PART_IS_FUNCTION) || part->flags & PART_IS_OBSCURE
      || takes_flags (scan, part))
    return;
  /* If nothing is seen to lead here, something unseen may.  */
  if (!(part->flags
        & (PART_IS_PROVEN | PART_IS_JUMPED_TO | PART_IS_BRANCHED_TO)))
    part->flags |= PART_NEEDS_ENTRY;
  part->copy_size = JUMP_SIZE;
  if (part->flags & PART_NEEDS_ENTRY)
    {
      if (!plan_entry (scan, part, may_move_calls))
        return;
      part->flags |= PART_HAS_ENTRY;
    }
  part->flags |= PART_IS_COUNTED;
  plan_leaf (scan, part);
}

/* Padding that something leads into runs, and goes on into what follows.  */
static void
check_padding (const struct scan *scan, struct part *part)
{
  uint32_t end = part_end (part) + part->padding_end;
  if (!is_pinned (scan, part_end (part), end))
    return;
  part->padding_end = 0;
  if (part[1].start == end)
    part[1].flags |= PART_NEEDS_ENTRY;
}

static bool
keeps_site (const struct code *code, const struct part *from,
            struct site *site)
{
  if (site->kind == SITE_HOOK)
    return from->flags & PART_IS_COUNTED;
  if ((site->kind == SITE_JUMP || site->kind == SITE_BRANCH)
      && !(from->flags & PART_IS_FUNCTION) && from->parent == site->callee)
    site->kind = SITE_LOOP;
  return code->parts[site->callee].flags
         & (site->kind == SITE_LOOP ? PART_HAS_ENTRY : PART_IS_COUNTED);
}

void
plan_counting (struct scan *scan, bool may_move_calls)
{
  struct code *code = &scan->code;
  struct site *end = code->sites + code->site_count;
  for (uint32_t i = 0; i < code->part_count; i++)
    check_padding (scan, &code->parts[i]);
  for (uint32_t i = 0; i < code->part_count; i++)
    plan_part (scan, &code->parts[i], may_move_calls);

  struct part *from = code->parts;
  code->site_count = 0;
  for (struct site *site = code->sites; site < end; site++)
    if (keeps_site (code, from = part_of_site (from, site), site))
      code->sites[code->site_count++] = *site;
}

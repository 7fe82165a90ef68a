/* What the patcher knows of one object's code.  Places in it are offsets from
   TEXT.  scan.c fills the tables, plan.c decides what to change, and emit.c
   changes it.  */

#ifndef LIBMCOUNT_PATCH_X86_64_CODE_H
#define LIBMCOUNT_PATCH_X86_64_CODE_H

#include "unwind/x86.h"

enum
{
  PAGE = 4096,
  JUMP_SIZE = 5,
  SHORT_JUMP_SIZE = 2,
  NO_PART = (1 << 28) - 1
};

enum part_flag
{
  /* It starts as a function does.  The plan takes this from cold parts.  */
  PART_IS_FUNCTION = 1 << 0,
  /* A call, a symbol or an address in code shows that it is one.  */
  PART_IS_PROVEN = 1 << 1,
  PART_IS_POINTED_AT = 1 << 2, /* From data, where labels are kept too.  */
  PART_IS_JUMPED_TO = 1 << 3,
  PART_IS_BRANCHED_TO = 1 << 4,
  PART_JUMPS_INTO_OTHER = 1 << 5,
  /* Its start can be reached in a way that no site stands for.  */
  PART_NEEDS_ENTRY = 1 << 6,
  /* It does not decode, or its own jump table leads to its start.  */
  PART_IS_OBSCURE = 1 << 7,
  PART_IS_COUNTED = 1 << 8,
  PART_HAS_ENTRY = 1 << 9, /* Its start leads to an entry stub.  */
  PART_IS_OVERWRITTEN = 1 << 10,
  /* Its moved instructions are the same bytes anywhere.  */
  PART_MOVES_PLAINLY = 1 << 11,
  PART_MAY_BE_PLT = 1 << 12
};

/* The code that one FDE covers: a function, a cold part of one, or a PLT.  */
struct part
{
  uint32_t start;
  uint32_t size;
  uint32_t parent; /* One that it shares jumps with: a cold part's function. */
  uint32_t stub;   /* Where its entry stub is, or would be.  */
  uint16_t flags;
  /* A bit for each of its first bytes that a branch of its own leads to.  */
  uint16_t inner_targets;
  uint16_t copy_size; /* What the moved instructions take in a stub.  */
  uint8_t kept;       /* The size of the endbr64 that it starts with.  */
  uint8_t moved;      /* How many bytes after that its stubs carry.  */
  /* Unused padding lies between these distances from its end.  */
  uint8_t padding_start;
  uint8_t padding_end;
  /* If not 0, the entry is a short jump this far, to a jump in padding.  */
  int8_t hop;
  uint8_t original[JUMP_SIZE]; /* What the entry's jump has overwritten.  */
};

enum site_kind
{
  SITE_CALL,
  SITE_JUMP,
  SITE_BRANCH,
  SITE_PLT, /* A call or jump through the PLT to the object's own function.  */
  SITE_LOOP, /* Back to the start of its own function, which is no call.  */
  SITE_HOOK  /* A call of mcount; CALLEE is the instruction's length.  */
};

/* An instruction that leads to a part.  Its 32-bit displacement is changed to
   lead to a stub of its own.  */
struct site
{
  uint32_t end;
  uint32_t callee : 28;
  uint32_t kind : 4;
  uint32_t stub;
};

/* The tables are in the order of addresses, and so are the stubs: first those
   of the sites, then those of the entries.  */
struct code
{
  uint8_t *text;
  uint32_t size;
  struct part *parts;
  uint32_t part_count;
  struct site *sites;
  uint32_t site_count;
  size_t tables_size; /* Of the memory that holds both.  */
  uint32_t entry_count;
  /* Bytes among the parts that are neither padding nor in any of them.  */
  uint32_t undescribed;
  uint8_t *stubs;
  size_t stubs_size;
};

static inline uint32_t
part_end (const struct part *part)
{
  return part->start + part->size;
}

/* Where the jump to an entry stub goes, and the moved instructions begin.  */
static inline uint32_t
part_entry (const struct part *part)
{
  return part->start + part->kept;
}

static inline bool
is_direct (const struct x86_instruction *it)
{
  return it->flow == X86_CALL || it->flow == X86_JUMP
         || it->flow == X86_BRANCH;
}

static inline bool
is_call (const struct x86_instruction *it)
{
  return it->flow == X86_CALL || it->flow == X86_INDIRECT_CALL;
}

static inline bool
leaves_for_good (const struct x86_instruction *it)
{
  return it->flow == X86_RETURN || it->flow == X86_JUMP
         || it->flow == X86_INDIRECT_JUMP;
}

static inline bool
is_nop (const struct x86_instruction *it)
{
  if (it->map == 0)
    return it->opcode == 0x90 && !it->rex && !it->repeat;
  return it->map == 1 && it->opcode == 0x1f && !it->is_vector;
}

static inline bool
is_lea (const struct x86_instruction *it)
{
  return it->map == 0 && it->opcode == 0x8d;
}

static inline bool
is_system_call (const struct x86_instruction *it)
{
  return it->map == 1 && it->opcode == 0x05 && !it->is_vector;
}

/* Code and data hold numbers at any alignment.  */
static inline int32_t
load_int32 (const void *place)
{
  int32_t value;
  __builtin_memcpy (&value, place, sizeof value);
  return value;
}

static inline uint64_t
load_uint64 (const void *place)
{
  uint64_t value;
  __builtin_memcpy (&value, place, sizeof value);
  return value;
}

/* Where the displacement that ends at END leads.  */
static inline uint8_t *
target_before (const uint8_t *end)
{
  return (uint8_t *)((uintptr_t)end + load_int32 (end - sizeof (int32_t)));
}

static inline void
aim (uint8_t *end, const void *target)
{
  int32_t distance = (int32_t)((uintptr_t)target - (uintptr_t)end);
  __builtin_memcpy (end - sizeof distance, &distance, sizeof distance);
}

static inline void
write_jump (uint8_t *at, const void *target)
{
  *at = 0xe9;
  aim (at + JUMP_SIZE, target);
}

#endif

/* Passing quickly over the instructions that a scan has no use for.  Decoding
   is mostly mispredicted branches, so the common forms are measured here by
   one table instead.  That table is learnt from x86_decode, which also gets
   whatever is not common.  */

#ifndef LIBMCOUNT_PATCH_X86_64_SKIM_H
#define LIBMCOUNT_PATCH_X86_64_SKIM_H

#include "libmcount/patch/x86_64/code.h"

enum
{
  /* A jump within a part matters only if it leads to these first bytes.  */
  INNER_TARGETS = 16,
  /* A form holds a length and an enum find_kind.  */
  LENGTH_MASK = 15,
  KIND_SHIFT = 4
};

enum find_kind
{
  FIND_NOTHING,
  FIND_CONSTANT, /* Its last 4 bytes may be an address of code.  */
  FIND_SHORT_JUMP,
  FIND_JUMP, /* Always or on a condition, with a distance of 4 bytes.  */
  FIND_CALL,
  FIND_OTHER /* It computes an address, goes through one, or is rare.  */
};

/* An instruction that may matter.  Some prefixes may lie before START.  */
struct find
{
  uint32_t start;
  uint32_t form;
};

/* A walk over the instructions of one part.  */
struct skim
{
  /* The caller sets these.  FINDS has room for most_finds.  */
  const struct part *part;
  uint32_t readable; /* Where the part's segment ends.  */
  struct find *finds;

  size_t count;
  uint32_t last;   /* Where its last instruction starts.  */
  bool has_failed; /* It does not decode, or not up to its very end.  */
};

static inline size_t
most_finds (const struct part *part)
{
  return part->size / 2 + 2;
}

static inline uint32_t
find_end (const struct find *find)
{
  return find->start + (find->form & LENGTH_MASK);
}

static inline enum find_kind
find_kind (const struct find *find)
{
  return find->form >> KIND_SHIFT;
}

void skim_init (void);

/* Make COUNT walks over TEXT.  Constants from TEXT up to TEXT + FIXED_SIZE are
   taken for its addresses.  */
void skim_parts (const uint8_t *text, uint32_t fixed_size, struct skim *skims,
                 size_t count);

#endif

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
  MOST_FINDS = 128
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

/* A walk over the instructions of one part.  */
struct skim
{
  const uint8_t *text;
  const struct part *part;
  uint32_t readable; /* Where the part's segment ends.  */
  /* Constants in this range may be addresses of code.  */
  uint32_t first_address;
  uint32_t address_count;

  uint32_t at;   /* Past the part's end if it does not decode.  */
  uint32_t last; /* Where the instruction before AT starts.  */
  struct find
  {
    uint32_t start; /* Some prefixes may lie before this.  */
    uint32_t end;
    uint32_t kind;
  } finds[MOST_FINDS];
};

void skim_init (void);

/* Move on, and return how many instructions have been put in FINDS.  */
size_t skim_on (struct skim *skim);

#endif

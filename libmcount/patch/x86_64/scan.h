/* Finding every way into an object's functions, by decoding all of its code
   once.  The caller names the parts, the slots and the addresses that the
   object's tables hold.  Nothing is written to the object, and nothing outside
   its segments is read, whatever they hold.  */

#ifndef LIBMCOUNT_PATCH_X86_64_SCAN_H
#define LIBMCOUNT_PATCH_X86_64_SCAN_H

#include "libmcount/objects/identity.h"
#include "libmcount/patch/x86_64/code.h"

/* What a slot of the GOT is bound to, if not to a part.  */
enum
{
  SLOT_HOOK = NO_PART + 1
};

struct scan
{
  struct code code;
  const struct mapped_elf *elf;
  bool is_fixed; /* Not position-independent: any number may be an address.  */
  uint32_t most_parts;
  /* A bit for each byte that is reached from outside its part, so that no jump
     may be written over it.  */
  uint8_t *pinned;
  uint32_t *first_parts; /* For each stretch, the first that ends past it.  */
  /* For each word from FIRST_SLOT on: 1 more than a part, SLOT_HOOK or 0.  */
  uint32_t *slots;
  uintptr_t first_slot;
  size_t slot_count;
  /* Addresses that may be of jump tables.  */
  struct table
  {
    uintptr_t address;
    uint32_t part;
    uint32_t entry_size;
  } * tables;
  size_t table_count;
  struct find *finds;  /* Room for skim.c.  */
  bool may_use_tables; /* The part that is being scanned.  */
  bool runs_on;        /* The last instruction is followed by the next.  */
};

/* The caller sets ELF, IS_FIXED, MOST_PARTS, the range of the slots and that
   of the text.  False for want of memory.  */
bool scan_start (struct scan *scan);

/* Free all but the tables of the code.  */
void scan_end (struct scan *scan);
void code_free (struct code *code);

/* Give back the room for more sites, which would count against a limit on the
   address space.  */
void code_trim (struct code *code);

/* Add the parts in the order of their addresses, and then index them.  */
void scan_add_part (struct scan *scan, uintptr_t start, uintptr_t end,
                    bool starts_as_function);
void scan_index_parts (struct scan *scan);

/* The slot at SLOT holds ADDRESS unless another object overrides that; or it
   holds mcount or __fentry__.  */
void scan_bind_slot (struct scan *scan, uintptr_t slot, uintptr_t address);
void scan_bind_hook (struct scan *scan, uintptr_t slot);

/* The program can come by ADDRESS.  EVIDENCE is PART_IS_PROVEN or
   PART_IS_POINTED_AT.  */
void scan_note_address (struct scan *scan, uintptr_t address, int evidence);

/* ADDRESS chooses the code of an IFUNC.  It has that function's name, so a
   count of its own calls would mislead.  */
void scan_note_resolver (struct scan *scan, uintptr_t address);

void scan_text (struct scan *scan);

/* Whether IT, which ends at END, calls mcount or __fentry__.  */
bool calls_hook (const struct scan *scan, const struct x86_instruction *it,
                 uint32_t end);

/* The slot that the PLT entry at ENTRY, with SIZE bytes left, jumps through;
   or 0.  */
uintptr_t plt_slot (const uint8_t *entry, size_t size);

/* How many bytes from ADDRESS on lie in a segment with FLAGS.  */
size_t bytes_in_segment (const struct mapped_elf *elf, uintptr_t address,
                         unsigned flags);

/* Undo pages_map.  START may be null.  */
void pages_unmap (void *start, size_t size);

/* Have the kernel make these pages writable at once, not fault by fault.  */
void pages_populate (void *start, size_t size);

static inline bool
has_bit (const uint8_t *bits, uint32_t at)
{
  return bits[at / 8] >> at % 8 & 1;
}

#endif

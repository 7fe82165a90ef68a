/* Writing the stubs of a planned object, leading its code to them, and finding
   the way back from an address in one.

   A site's stub adds 1 to a counter of its own behind %gs, runs a copy of the
   callee's moved instructions, and jumps to the rest of the callee.  It uses
   no register and no stack.  An entry stub serves the other ways into a
   function: it finds the arc in a cache behind %gs by the return address, or
   calls hook_entry.  For that it borrows %rax and %rcx, and keeps them on the
   stack.  */

#ifndef LIBMCOUNT_PATCH_X86_64_EMIT_H
#define LIBMCOUNT_PATCH_X86_64_EMIT_H

#include "libmcount/patch/x86_64/code.h"

/* A function's arcs are cached in this many slots from its own first one, so
   that a slot and a return address together tell the function.  */
enum
{
  CACHE_WINDOW_BITS = 13,
  CACHE_HASH_FACTOR = 0x61c88647,
  PUSH_SIZE = 6
};

/* The bytes that IT takes in a stub.  Nops are left out, and a call becomes a
   push of the true return address, a jump, and that address.  */
static inline unsigned
copy_size (const struct x86_instruction *it)
{
  if (is_nop (it))
    return 0;
  unsigned size = !is_direct (it)          ? it->length
                  : it->flow == X86_BRANCH ? JUMP_SIZE + 1
                                           : JUMP_SIZE;
  return is_call (it) ? PUSH_SIZE + size + sizeof (uintptr_t) : size;
}

/* Give each stub its place; set STUBS_SIZE and ENTRY_COUNT.  Returns the
   number of sites that will be left, each of which needs a counter.  */
uint32_t emit_layout (struct code *code);

/* STUBS is set, and it and the text are writable.  COUNTERS and CACHE are the
   offsets from %gs of the first site's counter and the first entry's slot.  */
void emit_all (struct code *code, uint32_t counters, uint32_t cache,
               void (*hook) (void));

/* Change STUBS, a copy of the stubs, to leave %gs alone.  Every instruction
   that a thread may be at stays one.  */
void emit_without_counting (const struct code *code, uint8_t *stubs);

/* The rest may run in a signal handler.  */

/* Of the entry stub that hook_entry will go back to at BACK: its function, and
   the offset from %gs of its slot for CALLER.  */
uintptr_t entry_function (const uint8_t *back);
uint32_t entry_slot (const uint8_t *back, uintptr_t caller);

/* The point of the original code that a point of a stub stands for.  */
struct origin
{
  uintptr_t pc;
  unsigned pushed;   /* What the stub has put on the stack since.  */
  unsigned borrowed; /* How many of %rax and %rcx are among that.  */
};

/* False unless PC is in a stub, or is a jump to one that lies in padding.  */
bool origin_of (const struct code *code, uintptr_t pc, struct origin *origin);

/* Where the instruction at PC runs now: in a stub if it has been moved from
   behind an entry's jump.  */
uintptr_t moved_place_of (const struct code *code, uintptr_t pc);

/* In the SIZE BYTES that were read at ADDRESS, put back the instructions that
   jumps to entry stubs have overwritten.  */
void restore_entries (const struct code *code, uintptr_t address,
                      uint8_t *bytes, size_t size);

/* Where FUNCTION's entry stub goes on after counting; 0 if it has none.  */
uintptr_t past_probe (const struct code *code, uintptr_t function);

#endif

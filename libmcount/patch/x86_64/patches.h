/* The objects that have been changed, and the memory for their stubs.  */

#ifndef LIBMCOUNT_PATCH_X86_64_PATCHES_H
#define LIBMCOUNT_PATCH_X86_64_PATCHES_H

#include "libmcount/objects/identity.h"
#include "libmcount/patch/x86_64/code.h"
#include "libmcount/patch/x86_64/counters.h"

enum
{
  WATCH_PAGE = 4096
};

/* It outlives its object, so that the same build counts on in the same
   counters when it is loaded again.  */
struct patch
{
  struct patch *next;
  struct object *object;
  struct code code;
  bool is_counting; /* CODE is complete and its object is mapped.  */
  struct share share;
  unsigned generation; /* Of the profile that has its records.  */
  uint8_t *watches;    /* A page of the stubs of system_calls.c, or NULL.  */
};

/* The first of a list that only grows at its head.  Signal handlers may read
   it.  */
struct patch *all_patches (void);

/* Whether PATCH's stubs are in use.  An object that was unloaded may have left
   its addresses to another.  */
bool patch_is_current (const struct patch *patch);

/* For restore_code of objects/unwinder.h.  */
void patches_restore_code (uintptr_t address, uint8_t *bytes, size_t size);

/* Stop using %gs, for good, while the program runs on.  */
void patches_withdraw (const char *why);

void patches_forget_parent (void);

/* The rest runs under the loader's lock.  */

/* OBJECT has just been mapped: free the stubs of those that are gone.  */
void patches_forget_unloaded (const struct object *object);

/* OBJECT's patch, or NULL.  The second makes one, if there is memory.  */
struct patch *patch_of (const struct object *object);
struct patch *patch_for (struct object *object);

/* PATCH's code has been changed, but has not run yet.  */
void patch_publish (struct patch *patch);

/* SIZE bytes that can be written and run, within a jump's reach of all of
   ELF; or NULL.  stubs_seal makes them read-only.  */
uint8_t *stubs_map (const struct mapped_elf *elf, size_t size);
void stubs_seal (uint8_t *stubs, size_t size);

/* Make the code writable, or put its protection back.  */
bool unprotect_code (const struct mapped_elf *elf, bool writable);

/* Have the kernel copy the writable code at once, not fault by fault.  */
void own_code (const struct mapped_elf *elf);

#endif

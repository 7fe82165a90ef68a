/* What each CPU's stub_code.c provides.  */

#ifndef LIBMCOUNT_COUNT_STUB_CODE_H
#define LIBMCOUNT_COUNT_STUB_CODE_H

#include "libmcount/count/stub_slot.h"

/* Write STUB_SIZE bytes at CODE.  */
void arch_write_stub (uint8_t *code, const struct stub_slot *slot);

struct address_search
{
  uintptr_t low; /* Addresses outside of these two may be left out.  */
  uintptr_t high;
  void (*found) (void *context, uintptr_t address);
  void *context;
};

/* Find the addresses that the SIZE bytes at CODE compute from the program
   counter.  A few false ones may be among them.  */
void arch_find_addresses (const uint8_t *code, size_t size,
                          const struct address_search *search);

#endif

/* A library's exported functions by address, and which of them must keep that
   address.  A function that gets a stub is known to all others by the stub's;
   if its own library takes its address without asking the loader, it would
   have two.  */

#ifndef AUDIT_LIBCALLS_EXPORTS_H
#define AUDIT_LIBCALLS_EXPORTS_H

#include "libmcount/objects/dynamic.h"

/* All symbols at one address.  */
struct export
{
  uintptr_t address;
  uintptr_t stub;
  bool is_fixed;
  bool is_ifunc;
  bool is_in_sight; /* Not every one of the symbols leads to a wrapper.  */
};

struct exports
{
  struct export *table; /* Hashed by address.  */
  size_t size;          /* A power of two.  */
  uintptr_t low;        /* The lowest and the highest address.  */
  uintptr_t high;
};

/* Room for COUNT functions; false if there is no memory.  */
bool exports_init (struct exports *exports, size_t count);
void exports_free (struct exports *exports);

/* The function at ADDRESS, added if it is new.  */
struct export *exports_add (struct exports *exports, uintptr_t address);

/* The same, or NULL.  */
struct export *exports_find (const struct exports *exports, uintptr_t address);

/* Fix those whose address the library's code or relocations take.  It has not
   been relocated yet.  */
void exports_fix_taken (struct exports *exports,
                        const struct dynamic *dynamic);

#endif

/* Call instructions in an object's code, on x86, x86-64 and aarch64.  */

#ifndef GPROF_MULTI_CALLS_H
#define GPROF_MULTI_CALLS_H

#include "gprof-multi/object/object.h"

/* A walk over the direct calls in a stretch of code.  */
struct call_scan
{
  const struct object_facts *facts;
  const uint8_t *bytes;
  uint64_t address; /* Of BYTES.  */
  size_t size;      /* Of the rest of the section.  */
  uint64_t end;
  /* On x86, do as gprof does: try every byte, and take displacements as
     unsigned.  */
  bool tries_every_byte;
};

bool calls_are_known (const struct object_facts *facts);

struct call_scan call_scan_over (struct object *object, uint64_t start,
                                 uint64_t end);

/* False if there are no more.  On aarch64 a plain branch counts too.  */
bool call_scan_next (struct call_scan *scan, uint64_t *target);

/* The first address from START up to END that a direct call to TARGET
   returns to, or 0.  */
uint64_t find_return_address (struct object *object, uint64_t start,
                              uint64_t end, uint64_t target);

/* What the call that returns to ADDRESS goes to or through: a function or a
   slot of the GOT.  0 if that cannot be told.  */
uint64_t called_before (struct object *object, uint64_t address);

/* Where the first call from START up to END returns to that called_before
   would give as CALLED; or 0.  */
uint64_t first_call_of (struct object *object, uint64_t start, uint64_t end,
                        uint64_t called);

/* Whether a call of any kind may end just before ADDRESS.  */
bool follows_call (struct object *object, uint64_t address);

#endif

/* Functions that are in no ELF file.  The profile keeps their names, and gives
   each a range of addresses of its own.  */

#ifndef LIBMCOUNT_STORE_NAMES_H
#define LIBMCOUNT_STORE_NAMES_H

#include "libmcount/store/store.h"

enum named_object
{
  NAMED_KERNEL,
  NAMED_JIT,
  NAMED_PYTHON,
  NAMED_OBJECTS
};

struct code_name
{
  const char *name;
  const char *file; /* May be NULL.  */
  uint32_t line;
  uint32_t size;  /* How many addresses it wants; 0 is taken for 1.  */
  uint32_t flags; /* As in struct gmon_name.  */
};

/* A frame without a caller, at the start of NAME's range.  Equal names get the
   same one.  Its address is 0 if there is no room.  */
struct gmon_frame intern_name (struct store *store, enum named_object object,
                               const struct code_name *name);

/* For code whose name comes later: a frame at an address of its own, and then
   its name, which is not compared with others.  */
struct gmon_frame reserve_name (struct store *store, enum named_object object);
void name_reserved (struct store *store, struct gmon_frame reserved,
                    const struct code_name *name);

/* Give back the memory that intern_name has taken.  */
void names_end (struct store *store);

#endif

/* Reading CPython's objects, which may be half built or freed: the name, file
   and line of a frame.  This may run in a signal handler.  */

#ifndef LIBMCOUNT_RUNTIMES_PYTHON_CODE_H
#define LIBMCOUNT_RUNTIMES_PYTHON_CODE_H

#include "gmon/digest.h"
#include "libmcount/runtimes/python_layout.h"

enum
{
  PYTHON_TEXT_SIZE = 1024 /* Longer names and paths are cut.  */
};

static inline uint64_t
python_mix (uint64_t digest, uint64_t word)
{
  return gmon_digest (digest, &word, sizeof word);
}

/* Like a cursor, it remembers failure, and then gives 0.  */
struct python_reader
{
  const struct python_layout *layout;
  struct memory *memory;
  uintptr_t code_type;   /* The addresses of PyCode_Type */
  uintptr_t string_type; /* and PyUnicode_Type.  */
  bool failed;
};

/* The SIZE bytes at ADDRESS, as a number.  */
static inline uint64_t
python_number (struct python_reader *in, uintptr_t address, size_t size)
{
  uint64_t value = 0;
  if (in->failed || memory_copy (in->memory, address, &value, size) != size)
    in->failed = true;
  return in->failed ? 0 : value;
}

/* The word that is FIELD of the structure at BASE.  */
static inline uintptr_t
python_word (struct python_reader *in, uintptr_t base, enum python_field field)
{
  return python_number (in, base + in->layout->at[field], sizeof base);
}

/* A code object.  Zeroed, it is none.  */
struct python_code
{
  uintptr_t address;
  uintptr_t name; /* These three are addresses of objects.  */
  uintptr_t file;
  uintptr_t lines;
  uint32_t first_line;
  uint64_t file_digest;
  /* Tells it from another that had the same address, as freed ones soon
     do.  */
  uint64_t digest;
};

/* Turn *CODE, which is that of another live frame or none, into that of FRAME.
   Return how far into its bytecode the frame is, in units of two bytes; that
   is -1 before the start.  */
int32_t python_read_frame (struct python_reader *in, uintptr_t frame,
                           struct python_code *code);

/* Whether CODE is the interpreter's own, and not in any traceback.  */
static inline bool
python_is_shim (const struct python_code *code)
{
  return !code->first_line && code->name == code->file;
}

/* The line of CODE at POSITION, or its first if that has none.  */
uint32_t python_line (struct python_reader *in, const struct python_code *code,
                      int32_t position);

/* Put the string at ADDRESS into TEXT, in UTF-8.  */
void python_text (struct python_reader *in, uintptr_t address,
                  char text[PYTHON_TEXT_SIZE]);

#endif

/* Putting Python's frames in the place of the interpreter's.  This may run in
   a signal handler, on several threads at once.  */

#ifndef LIBMCOUNT_RUNTIMES_PYTHON_H
#define LIBMCOUNT_RUNTIMES_PYTHON_H

#include "libmcount/runtimes/python_code.h"
#include "unwind/walk.h"

enum
{
  PYTHON_PLACES = 8192,
  PYTHON_THREADS = 1024,
  PYTHON_MAX_LINE = (1 << 24) - 1
};

/* A slot of a cache that takes no lock.  A torn one fits no key.  */
struct python_slot
{
  uint64_t check; /* The key, xor the value.  */
  uint64_t value;
};

/* One interpreter.  The caches start zeroed.  */
struct python
{
  struct python_layout layout;
  const void *interpreter; /* The object that has its loop.  */
  uintptr_t runtime;       /* The address of _PyRuntime.  */
  uintptr_t code_type;
  uintptr_t string_type;
  uintptr_t call_start; /* The bounds of _PyFunction_Vectorcall.  */
  uintptr_t call_end;
  /* Python's frames get this OBJECT, and as their address what PLACE_OF says
     for line 0 of their function, plus the line.  It gives 0 for failure.  */
  void *object;
  uintptr_t (*place_of) (const char *name, const char *file, uint32_t line);
  struct python_slot places[PYTHON_PLACES];
  struct python_slot threads[PYTHON_THREADS];
};

/* Rewrite STACK, whose thread has not run since it was walked.  It stays as it
   is if any check fails.  OWN reads what that thread keeps alive; SHARED
   reads what other threads may free at any moment.  */
void python_join_frames (struct python *python, struct memory *own,
                         struct memory *shared, struct stack *stack);

#endif

/* The input is all of an interpreter's memory, from address 0 on, with
   _PyRuntime at its start.  Its last byte chooses the version.  */

/* The reporter's library does not have these.  */
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "libmcount/runtimes/python.c"
#include "libmcount/runtimes/python_code.c"
#include "libmcount/runtimes/python_layout.c"
/* NOLINTEND(bugprone-suspicious-include) */

#include <stdlib.h>

enum
{
  NATIVE_FRAMES = 8,
  FRAME_SIZE = 256,
  CODE_TYPE = 1,
  STRING_TYPE = 2
};

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static uintptr_t
place_of (const char *name, const char *file, uint32_t line)
{
  if (strlen (name) >= PYTHON_TEXT_SIZE || strlen (file) >= PYTHON_TEXT_SIZE)
    abort ();
  return line;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static struct python python;
  static struct stack stack;
  struct memory memory = { 0, size, data, NULL };
  python = (struct python){ .interpreter = &stack,
                            .code_type = CODE_TYPE,
                            .string_type = STRING_TYPE,
                            .call_start = 1,
                            .call_end = 2,
                            .object = &python,
                            .place_of = place_of };
  if (!size
      || !python_layout_read (&python.layout,
                              0x030000f0 | data[size - 1] << 16, &memory, 0))
    return 0;
  stack.depth = NATIVE_FRAMES;
  for (size_t i = 0; i < NATIVE_FRAMES; i++)
    stack.frames[i] = (struct stack_frame){ i % 3, i * FRAME_SIZE, &stack };
  python_join_frames (&python, &memory, &memory, &stack);
  if (!stack.depth || stack.depth > MAX_STACK_DEPTH)
    abort ();
  return 0;
}

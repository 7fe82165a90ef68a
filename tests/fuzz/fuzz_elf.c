/* ELF headers, symbols plain and embedded, unwind ranges, PLT stubs and Go's
   table of functions.  The input is a file.  */

#include "gprof-multi/object/object.h"

#include <assert.h>
#include <string.h>

enum
{
  MAX_QUESTIONS = 64,
  MAX_GROWTH = 1024 /* Of embedded symbols, when they are unpacked.  */
};

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* Read all of TEXT, for the sanitizer to see.  */
static void
check_text (const char *text, size_t file_size)
{
  assert (!text || strlen (text) < MAX_GROWTH * file_size);
}

static void
check_function (struct object *object, const struct code_function *function,
                size_t file_size)
{
  struct code_function found;
  size_t size;
  check_text (function->name, file_size);
  check_text (function->merged_with, file_size);
  assert (!function->is_plt || function->name);
  if (object_function_at (object, function->start, &found))
    check_text (found.name, file_size);
  const volatile uint8_t *bytes
      = object_bytes_at (object, function->start, &size);
  if (bytes)
    (void)bytes[size - 1];
}

static void
check_source (struct object *object, uint64_t address, size_t file_size)
{
  struct source_place place;
  const struct inlined_frame *frames;
  if (object_line_at (object, address, &place)
      || object_declaration (object, address, &place))
    check_text (place.file, file_size);
  for (size_t count = object_inlined_frames (object, address, &frames);
       count--;)
    {
      assert (frames[count].name);
      check_text (frames[count].name, file_size);
      check_text (frames[count].call.file, file_size);
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  struct object *object = object_from_image ("input", data, size, NULL);
  if (!object)
    return 0;
  check_text (object_facts (object)->soname, size);

  size_t count;
  const struct code_function *functions = object_functions (object, &count);
  for (size_t i = 0; i < count; i++)
    {
      assert (i == 0 || functions[i - 1].start < functions[i].start);
      check_function (object, &functions[i], size);
      if (count - i < MAX_QUESTIONS)
        check_source (object, functions[i].start + functions[i].size / 2,
                      size);
    }
  const struct raw_symbol *symbols = object_raw_symbols (object, &count);
  for (size_t i = 0; i < count; i++)
    check_text (symbols[i].name, size);
  object_close (object);
  return 0;
}

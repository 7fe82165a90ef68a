/* Where each version of CPython keeps what a sample needs.  */

#ifndef LIBMCOUNT_RUNTIMES_PYTHON_LAYOUT_H
#define LIBMCOUNT_RUNTIMES_PYTHON_LAYOUT_H

#include "unwind/memory.h"

/* Offsets in CPython's structures, under the names that it gives them.  */
enum python_field
{
  RUNTIME_INTERPRETERS,
  INTERPRETER_NEXT,
  INTERPRETER_THREADS,
  THREAD_NEXT,
  THREAD_ID,
  THREAD_FRAME,  /* 0 if only the cframe has the current frame.  */
  THREAD_CFRAME, /* 0 if there is none.  */
  CFRAME_FRAME,
  CFRAME_PREVIOUS,
  FRAME_PREVIOUS,
  FRAME_CODE,
  FRAME_INSTRUCTION,
  FRAME_MARK,       /* is_entry or owner; see enum python_anchor.  */
  FRAME_TLBC_INDEX, /* 0 unless each thread has its own bytecode.  */
  CODE_TLBC,
  CODE_NAME,
  CODE_FILENAME,
  CODE_LINETABLE,
  CODE_FIRSTLINENO,
  CODE_BYTECODE, /* 0 if a frame has an index and no pointer into it.  */
  OBJECT_TYPE,
  BYTES_SIZE,
  BYTES_VALUE,
  STRING_STATE,
  STRING_LENGTH,
  STRING_ASCII_TEXT,
  PYTHON_FIELD_COUNT
};

/* Each call of the interpreter's loop runs one or more Python frames, and has
   a structure on the C stack.  Its address is called their anchor here.  */
enum python_anchor
{
  ANCHOR_CFRAME_EACH,  /* A cframe for each frame.  */
  ANCHOR_CFRAME_ENTRY, /* A cframe for each frame whose is_entry is set.  */
  ANCHOR_ENTRY_FRAME   /* A frame of its own, with an owner of 3 or more.  */
};

struct python_layout
{
  enum python_anchor anchor;
  bool has_line_pairs;  /* Its line tables are pairs of bytes.  */
  uint8_t kind_shift;   /* Of a string's kind, in its state.  */
  uint8_t compact_size; /* What a string that is not ASCII has more.  */
  uint16_t at[PYTHON_FIELD_COUNT];
};

/* Fill LAYOUT for the interpreter whose _PyRuntime is at RUNTIME.  VERSION is
   as in Py_Version.  False if that version is not known.  */
bool python_layout_read (struct python_layout *layout, uint32_t version,
                         struct memory *memory, uintptr_t runtime);

#endif

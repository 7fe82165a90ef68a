#include "libmcount/runtimes/python_code.h"

enum
{
  WORD = sizeof (uintptr_t),
  /* Since 3.14 these bits of a reference are flags.  */
  REFERENCE_TAGS = 3,
  /* In a string's state, from its kind on.  The kind is the bytes in one
     character, and a compact string has its text right after its header.  */
  KIND_MASK = 7,
  IS_COMPACT = 8,
  IS_ASCII = 16,
  /* Python keeps the bytes of a path that are not UTF-8 as these.  */
  FIRST_ESCAPED_BYTE = 0xdc80,
  LAST_ESCAPED_BYTE = 0xdcff,
  MAX_POSITION = 1 << 24,
  MAX_LINE_TABLE = 1 << 24
};

struct string
{
  unsigned width;
  size_t size;
  uint8_t bytes[PYTHON_TEXT_SIZE];
};

static void
read_string (struct python_reader *in, uintptr_t address, struct string *out)
{
  const struct python_layout *layout = in->layout;
  uint32_t state = python_number (in, address + layout->at[STRING_STATE], 4)
                   >> layout->kind_shift;
  uintptr_t length = python_word (in, address, STRING_LENGTH);
  uintptr_t text = address + layout->at[STRING_ASCII_TEXT]
                   + (state & IS_ASCII ? 0 : layout->compact_size);
  out->width = state & KIND_MASK;
  out->size
      = length < PYTHON_TEXT_SIZE && length * out->width < PYTHON_TEXT_SIZE
            ? length * out->width
            : PYTHON_TEXT_SIZE;
  if (python_word (in, address, OBJECT_TYPE) != in->string_type
      || !(state & IS_COMPACT)
      || (out->width != 1 && out->width != 2 && out->width != 4)
      || memory_copy (in->memory, text, out->bytes, out->size) != out->size)
    in->failed = true;
  if (in->failed)
    out->size = 0;
}

/* Write CHARACTER, and return what follows it.  */
static char *
put_character (char *at, uint32_t character)
{
  if (character < 0x80
      || (character >= FIRST_ESCAPED_BYTE && character <= LAST_ESCAPED_BYTE))
    {
      *at = (char)character;
      return at + 1;
    }
  unsigned more = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  *at++ = (char)(0xff80 >> more | (character >> 6 * more & 0x3f >> more));
  while (more--)
    *at++ = (char)(0x80 | (character >> 6 * more & 0x3f));
  return at;
}

void
python_text (struct python_reader *in, uintptr_t address,
             char text[PYTHON_TEXT_SIZE])
{
  struct string string;
  char *at = text;
  read_string (in, address, &string);
  struct cursor characters = cursor_over (string.bytes, string.size);
  while (cursor_left (&characters) && at + 4 < text + PYTHON_TEXT_SIZE)
    at = put_character (at, cursor_uint (&characters, string.width));
  *at = 0;
}

static uint64_t
string_digest (struct python_reader *in, uintptr_t address)
{
  struct string string;
  read_string (in, address, &string);
  return gmon_digest (string.size, string.bytes, string.size);
}

static void
read_code (struct python_reader *in, uintptr_t address,
           struct python_code *code)
{
  if (python_word (in, address, OBJECT_TYPE) != in->code_type)
    in->failed = true;
  uintptr_t file = python_word (in, address, CODE_FILENAME);
  if (!file || file != code->file)
    code->file_digest = string_digest (in, file);
  code->address = address;
  code->file = file;
  code->name = python_word (in, address, CODE_NAME);
  code->lines = python_word (in, address, CODE_LINETABLE);
  code->first_line
      = python_number (in, address + in->layout->at[CODE_FIRSTLINENO], 4);
  uint64_t place = python_mix (code->file_digest, code->first_line);
  uint64_t digest = python_mix (place, string_digest (in, code->name));
  code->digest = python_mix (python_mix (digest, address), code->lines);
}

/* Without the global lock, a thread may run its own copy of the bytecode.  The
   copies are listed after their count.  */
static uintptr_t
bytecode_of (struct python_reader *in, uintptr_t frame, uintptr_t code)
{
  const uint16_t *at = in->layout->at;
  uint64_t index = at[FRAME_TLBC_INDEX]
                       ? python_number (in, frame + at[FRAME_TLBC_INDEX], 4)
                       : 0;
  if (!index)
    return code + at[CODE_BYTECODE];
  return python_number (
      in, python_word (in, code, CODE_TLBC) + (index + 1) * WORD, WORD);
}

int32_t
python_read_frame (struct python_reader *in, uintptr_t frame,
                   struct python_code *code)
{
  uintptr_t address
      = python_word (in, frame, FRAME_CODE) & ~(uintptr_t)REFERENCE_TAGS;
  uintptr_t instruction = python_word (in, frame, FRAME_INSTRUCTION);
  if (!address || address != code->address)
    read_code (in, address, code);
  int64_t position
      = in->layout->at[CODE_BYTECODE]
            ? (int64_t)(instruction - bytecode_of (in, frame, address)) / 2
            : (int32_t)instruction;
  if (position < -1 || position > MAX_POSITION)
    in->failed = true;
  return in->failed ? 0 : (int32_t)position;
}

/* A line table, read a piece at a time.  */
struct table
{
  struct python_reader *in;
  uintptr_t next;
  size_t left;
  size_t at;
  size_t size;
  uint8_t piece[256];
};

/* -1 at the end.  */
static int
next_byte (struct table *table)
{
  if (table->at == table->size)
    {
      size_t size = table->left < sizeof table->piece ? table->left
                                                      : sizeof table->piece;
      if (memory_copy (table->in->memory, table->next, table->piece, size)
          != size)
        table->in->failed = true;
      if (!size || table->in->failed)
        return -1;
      table->next += size;
      table->left -= size;
      table->at = 0;
      table->size = size;
    }
  return table->piece[table->at++];
}

/* Each pair is a length in bytes and a change of line.  Return how far the
   line at POSITION lies after the first.  */
static uint32_t
search_pairs (struct table *table, int32_t position)
{
  uint32_t line = 0;
  int length;
  for (int64_t left = 2 * (int64_t)position; (length = next_byte (table)) >= 0;
       left -= length)
    {
      int change = ((next_byte (table) & 0xff) ^ 0x80) - 0x80;
      bool has_line = change != INT8_MIN;
      line += has_line ? change : 0;
      if (left < length)
        return has_line ? line : 0;
    }
  return 0;
}

/* Six bits to a byte, lowest first, with the sign in the lowest bit.  */
static uint32_t
read_change (struct table *table)
{
  uint32_t value = 0;
  int byte = 0x40;
  for (unsigned shift = 0; shift < 32 && byte & 0x40; shift += 6)
    {
      byte = next_byte (table);
      value |= (uint32_t)(byte & 0x3f) << shift;
    }
  return value & 1 ? -(value >> 1) : value >> 1;
}

/* The same for a table of locations.  Only an entry's first byte has its top
   bit set; it holds a form, and a length in units less one.  */
static uint32_t
search_locations (struct table *table, int32_t position)
{
  enum
  {
    SAME_LINE = 10, /* The next two forms go one and two lines on.  */
    WITH_CHANGE = 13,
    NO_LINE = 15
  };
  uint32_t line = 0;
  for (int byte; (byte = next_byte (table)) >= 0;)
    {
      int form = byte >> 3 & 15;
      if (!(byte & 0x80))
        continue;
      if (form > SAME_LINE && form != NO_LINE)
        line += form < WITH_CHANGE ? (uint32_t)(form - SAME_LINE)
                                   : read_change (table);
      position -= (byte & 7) + 1;
      if (position < 0)
        return form == NO_LINE ? 0 : line;
    }
  return 0;
}

uint32_t
python_line (struct python_reader *in, const struct python_code *code,
             int32_t position)
{
  struct table table = { .in = in,
                         .next = code->lines + in->layout->at[BYTES_VALUE],
                         .left = python_word (in, code->lines, BYTES_SIZE) };
  if (table.left > MAX_LINE_TABLE)
    in->failed = true;
  if (position < 0 || in->failed)
    return code->first_line;
  return code->first_line
         + (in->layout->has_line_pairs ? search_pairs (&table, position)
                                       : search_locations (&table, position));
}

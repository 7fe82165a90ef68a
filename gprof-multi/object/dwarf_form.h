/* The ways in which DWARF stores a value.  */

#ifndef GPROF_MULTI_DWARF_FORM_H
#define GPROF_MULTI_DWARF_FORM_H

#include "gmon/cursor.h"

enum
{
  FORM_IMPLICIT_CONST = 0x21 /* The value is in the abbreviation.  */
};

struct dwarf_encoding
{
  uint16_t version;
  uint8_t offset_size;
  uint8_t address_size;
};

/* What a value's number means.  */
enum dwarf_meaning
{
  VALUE_ABSENT,
  VALUE_OTHER,
  VALUE_NUMBER,
  VALUE_ADDRESS,
  VALUE_ADDRESS_INDEX,
  VALUE_LIST_INDEX,
  VALUE_DIGEST,
  VALUE_TEXT,
  VALUE_STRING_OFFSET,
  VALUE_STRING_INDEX,
  VALUE_LINE_STRING_OFFSET,
  VALUE_SHARED_STRING_OFFSET,
  VALUE_UNIT_REFERENCE,
  VALUE_REFERENCE,
  VALUE_SHARED_REFERENCE
};

struct dwarf_value
{
  enum dwarf_meaning meaning;
  union
  {
    uint64_t number;
    const char *text;
    const uint8_t *digest; /* 16 bytes.  */
  };
};

/* Read a value stored as FORM.  An unknown form fails IN.  */
struct dwarf_value dwarf_read_value (struct cursor *in, uint64_t form,
                                     const struct dwarf_encoding *encoding);

/* Step over a unit or a table that starts with its length, and return what
   follows its version.  Set all of ENCODING but the address size.  */
struct cursor dwarf_read_unit (struct cursor *in,
                               struct dwarf_encoding *encoding);

#endif

#include "gprof-multi/object/dwarf_form.h"

#include "gprof-multi/support/memory.h"

enum
{
  FORM_REF_ADDR = 0x10,
  FORM_INDIRECT = 0x16,
  FORM_GNU_BASE = 0x1f00
};

/* A width is a number of bytes, or one of these.  */
enum
{
  ULEB = 20,
  SLEB,
  OFFSET,
  ADDRESS,
  STRING
};

struct form
{
  uint8_t meaning;
  uint8_t width;
  bool is_length; /* That many bytes follow.  */
};

static const struct form standard_forms[] = {
  [0x01] = { VALUE_ADDRESS, ADDRESS, false },             /* addr */
  [0x03] = { VALUE_OTHER, 2, true },                      /* block2 */
  [0x04] = { VALUE_OTHER, 4, true },                      /* block4 */
  [0x05] = { VALUE_NUMBER, 2, false },                    /* data2 */
  [0x06] = { VALUE_NUMBER, 4, false },                    /* data4 */
  [0x07] = { VALUE_NUMBER, 8, false },                    /* data8 */
  [0x08] = { VALUE_TEXT, STRING, false },                 /* string */
  [0x09] = { VALUE_OTHER, ULEB, true },                   /* block */
  [0x0a] = { VALUE_OTHER, 1, true },                      /* block1 */
  [0x0b] = { VALUE_NUMBER, 1, false },                    /* data1 */
  [0x0c] = { VALUE_OTHER, 1, false },                     /* flag */
  [0x0d] = { VALUE_NUMBER, SLEB, false },                 /* sdata */
  [0x0e] = { VALUE_STRING_OFFSET, OFFSET, false },        /* strp */
  [0x0f] = { VALUE_NUMBER, ULEB, false },                 /* udata */
  [0x10] = { VALUE_REFERENCE, OFFSET, false },            /* ref_addr */
  [0x11] = { VALUE_UNIT_REFERENCE, 1, false },            /* ref1 */
  [0x12] = { VALUE_UNIT_REFERENCE, 2, false },            /* ref2 */
  [0x13] = { VALUE_UNIT_REFERENCE, 4, false },            /* ref4 */
  [0x14] = { VALUE_UNIT_REFERENCE, 8, false },            /* ref8 */
  [0x15] = { VALUE_UNIT_REFERENCE, ULEB, false },         /* ref_udata */
  [0x17] = { VALUE_NUMBER, OFFSET, false },               /* sec_offset */
  [0x18] = { VALUE_OTHER, ULEB, true },                   /* exprloc */
  [0x19] = { VALUE_OTHER, 0, false },                     /* flag_present */
  [0x1a] = { VALUE_STRING_INDEX, ULEB, false },           /* strx */
  [0x1b] = { VALUE_ADDRESS_INDEX, ULEB, false },          /* addrx */
  [0x1c] = { VALUE_SHARED_REFERENCE, 4, false },          /* ref_sup4 */
  [0x1d] = { VALUE_SHARED_STRING_OFFSET, OFFSET, false }, /* strp_sup */
  [0x1e] = { VALUE_DIGEST, 16, false },                   /* data16 */
  [0x1f] = { VALUE_LINE_STRING_OFFSET, OFFSET, false },   /* line_strp */
  [0x20] = { VALUE_OTHER, 8, false },                     /* ref_sig8 */
  [0x21] = { VALUE_NUMBER, 0, false },                    /* implicit_const */
  [0x22] = { VALUE_LIST_INDEX, ULEB, false },             /* loclistx */
  [0x23] = { VALUE_LIST_INDEX, ULEB, false },             /* rnglistx */
  [0x24] = { VALUE_SHARED_REFERENCE, 8, false },          /* ref_sup8 */
  [0x25] = { VALUE_STRING_INDEX, 1, false },              /* strx1 */
  [0x26] = { VALUE_STRING_INDEX, 2, false },              /* strx2 */
  [0x27] = { VALUE_STRING_INDEX, 3, false },              /* strx3 */
  [0x28] = { VALUE_STRING_INDEX, 4, false },              /* strx4 */
  [0x29] = { VALUE_ADDRESS_INDEX, 1, false },             /* addrx1 */
  [0x2a] = { VALUE_ADDRESS_INDEX, 2, false },             /* addrx2 */
  [0x2b] = { VALUE_ADDRESS_INDEX, 3, false },             /* addrx3 */
  [0x2c] = { VALUE_ADDRESS_INDEX, 4, false },             /* addrx4 */
};

static const struct form gnu_forms[] = {
  [0x01] = { VALUE_ADDRESS_INDEX, ULEB, false },          /* addr_index */
  [0x02] = { VALUE_STRING_INDEX, ULEB, false },           /* str_index */
  [0x20] = { VALUE_SHARED_REFERENCE, OFFSET, false },     /* ref_alt */
  [0x21] = { VALUE_SHARED_STRING_OFFSET, OFFSET, false }, /* strp_alt */
};

static struct form
describe_form (uint64_t code, const struct dwarf_encoding *encoding)
{
  if (code == FORM_REF_ADDR && encoding->version == 2)
    return (struct form){ VALUE_REFERENCE, ADDRESS, false };
  if (code < COUNT_OF (standard_forms))
    return standard_forms[code];
  if (code - FORM_GNU_BASE < COUNT_OF (gnu_forms))
    return gnu_forms[code - FORM_GNU_BASE];
  return (struct form){ VALUE_ABSENT, 0, false };
}

static uint64_t
read_number (struct cursor *in, unsigned width,
             const struct dwarf_encoding *encoding)
{
  switch (width)
    {
    case ULEB:
      return cursor_uleb (in);
    case SLEB:
      return cursor_sleb (in);
    case OFFSET:
      return cursor_uint (in, encoding->offset_size);
    case ADDRESS:
      return cursor_uint (in, encoding->address_size);
    default:
      return cursor_uint (in, width);
    }
}

struct dwarf_value
dwarf_read_value (struct cursor *in, uint64_t form,
                  const struct dwarf_encoding *encoding)
{
  struct form kind = describe_form (
      form == FORM_INDIRECT ? cursor_uleb (in) : form, encoding);
  struct dwarf_value value = { .meaning = kind.meaning };
  if (kind.meaning == VALUE_ABSENT)
    cursor_fail (in);
  else if (kind.width == STRING)
    value.text = cursor_string (in);
  else if (kind.meaning == VALUE_DIGEST)
    value.digest = cursor_bytes (in, kind.width);
  else if (kind.is_length)
    cursor_bytes (in, read_number (in, kind.width, encoding));
  else
    value.number = read_number (in, kind.width, encoding);
  return value;
}

struct cursor
dwarf_read_unit (struct cursor *in, struct dwarf_encoding *encoding)
{
  uint64_t length = cursor_u32 (in);
  encoding->offset_size = length == UINT32_MAX ? 8 : 4;
  if (length == UINT32_MAX)
    length = cursor_u64 (in);
  struct cursor unit = cursor_part (in, length);
  encoding->version = cursor_u16 (&unit);
  if (encoding->version < 2 || encoding->version > 5)
    cursor_fail (&unit);
  return unit;
}

#include "unwind/eh_frame.h"

enum
{
  /* Every FDE reads its CIE anew, so damaged ones must not be slow.  */
  MAX_CIE_HEAD = 128
};

struct cursor
eh_frame_cursor (const struct eh_frame *frame, uint64_t offset)
{
  struct cursor in = cursor_over (frame->bytes, frame->size);
  in.big_endian = frame->big_endian;
  cursor_bytes (&in, offset);
  return in;
}

static uint64_t
offset_of (const struct eh_frame *frame, const struct cursor *in)
{
  return (uint64_t)(in->at - frame->bytes);
}

static uint64_t
read_number (const struct eh_frame *frame, struct cursor *in, uint8_t encoding)
{
  switch (encoding & EH_FORMAT_MASK)
    {
    case EH_ADDRESS:
      return cursor_uint (in, frame->address_size);
    case EH_ULEB:
      return cursor_uleb (in);
    case EH_U16:
      return cursor_u16 (in);
    case EH_U32:
      return cursor_u32 (in);
    case EH_U64:
    case EH_S64:
      return cursor_u64 (in);
    case EH_SLEB:
      return (uint64_t)cursor_sleb (in);
    case EH_S16:
      return (uint64_t)(int16_t)cursor_u16 (in);
    case EH_S32:
      return (uint64_t)(int32_t)cursor_u32 (in);
    default:
      cursor_fail (in);
      return 0;
    }
}

uint64_t
eh_frame_pointer (const struct eh_frame *frame, struct cursor *in,
                  uint8_t encoding)
{
  uint64_t here = frame->address + offset_of (frame, in);
  uint64_t value = read_number (frame, in, encoding);
  unsigned base = encoding & ~EH_FORMAT_MASK;
  if (base == EH_FROM_HERE)
    value += here;
  else if (base)
    cursor_fail (in);
  else
    value += frame->bias;
  return frame->address_size == 4 ? (uint32_t)value : value;
}

#define NO_CIE UINT64_MAX

struct record
{
  struct cursor body;
  uint64_t cie; /* The offset of its CIE, or NO_CIE if it is one.  */
};

/* Step over a record.  Its body has failed if it is the empty one that ends a
   section.  */
static struct record
read_record (const struct eh_frame *frame, struct cursor *in)
{
  uint64_t length = cursor_u32 (in);
  bool is_long = length == UINT32_MAX;
  struct cursor body = cursor_part (in, is_long ? cursor_u64 (in) : length);
  uint64_t here = offset_of (frame, &body);
  if (frame->is_debug_frame && is_long)
    {
      uint64_t cie = cursor_u64 (&body);
      return (struct record){ body, cie };
    }
  uint32_t id = cursor_u32 (&body);
  if (frame->is_debug_frame)
    return (struct record){ body, id == UINT32_MAX ? NO_CIE : id };
  return (struct record){ body, id ? here - id : NO_CIE };
}

/* Each of LETTERS announces a field of DATA, or a property.  */
static bool
read_augmentation (const struct eh_frame *frame, const char *letters,
                   struct cursor data, struct eh_cie *cie)
{
  for (; *letters; letters++)
    switch (*letters)
      {
      case 'R':
        cie->pointer_encoding = cursor_u8 (&data);
        break;
      case 'P': /* The personality routine.  */
        read_number (frame, &data, cursor_u8 (&data));
        break;
      case 'L': /* The encoding of its argument.  */
        cursor_u8 (&data);
        break;
      case 'S':
        cie->is_signal_frame = true;
        break;
      case 'B': /* aarch64: the key that signs return addresses.  */
      case 'G': /* aarch64: a tagged stack.  */
        break;
      default:
        return false;
      }
  return !data.failed;
}

static bool
read_cie (const struct eh_frame *frame, uint64_t offset, struct eh_cie *cie)
{
  struct cursor section = eh_frame_cursor (frame, offset);
  struct record record = read_record (frame, &section);
  struct cursor in = record.body;
  if (cursor_left (&in) > MAX_CIE_HEAD)
    in.end = in.at + MAX_CIE_HEAD;

  uint8_t version = cursor_u8 (&in);
  const char *letters = cursor_string (&in);
  if (record.cie != NO_CIE || (version != 1 && version != 3 && version != 4))
    return false;
  if (version == 4)
    cursor_bytes (&in, 2); /* The sizes of an address and of a segment.  */

  *cie = (struct eh_cie){ .has_augmentation_data = *letters == 'z' };
  cie->code_factor = cursor_uleb (&in);
  cie->data_factor = cursor_sleb (&in);
  cie->return_column = version == 1 ? cursor_u8 (&in) : cursor_uleb (&in);
  uint64_t data_size = 0;
  if (cie->has_augmentation_data)
    {
      letters++;
      data_size = cursor_uleb (&in);
    }
  struct cursor data = cursor_part (&in, data_size);
  cie->program = in;
  cie->program.end = section.at;
  return read_augmentation (frame, letters, data, cie);
}

bool
eh_frame_fde_at (const struct eh_frame *frame, uint64_t offset,
                 struct eh_fde *fde)
{
  struct cursor section = eh_frame_cursor (frame, offset);
  struct record record = read_record (frame, &section);
  struct cursor in = record.body;
  if (record.cie >= frame->size || !read_cie (frame, record.cie, &fde->cie))
    return false;

  uint8_t encoding = fde->cie.pointer_encoding;
  fde->section = frame;
  fde->offset = offset;
  fde->start = eh_frame_pointer (frame, &in, encoding);
  uint64_t size = read_number (frame, &in, encoding);
  fde->end = fde->start + (frame->address_size == 4 ? (uint32_t)size : size);
  if (fde->cie.has_augmentation_data)
    cursor_bytes (&in, cursor_uleb (&in));
  fde->program = in;
  return !in.failed && fde->start < fde->end;
}

bool
eh_frame_next (const struct eh_frame *frame, uint64_t *offset,
               struct eh_fde *fde)
{
  struct cursor section = eh_frame_cursor (frame, *offset);
  for (;;)
    {
      uint64_t record = *offset;
      if (read_record (frame, &section).body.failed)
        return false;
      *offset = offset_of (frame, &section);
      if (eh_frame_fde_at (frame, record, fde))
        return true;
    }
}

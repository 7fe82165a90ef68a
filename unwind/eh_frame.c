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
  return frame->address_size == 4 ? (uint32_t)value : value;
}

/* Step over a record and return what follows its length.  */
static struct cursor
read_record (struct cursor *in)
{
  uint64_t length = cursor_u32 (in);
  if (length == UINT32_MAX)
    length = cursor_u64 (in);
  return cursor_part (in, length);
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
  struct cursor in = read_record (&section);
  if (cursor_left (&in) > MAX_CIE_HEAD)
    in.end = in.at + MAX_CIE_HEAD;

  uint32_t id = cursor_u32 (&in);
  uint8_t version = cursor_u8 (&in);
  const char *letters = cursor_string (&in);
  if (id != 0 || (version != 1 && version != 3 && version != 4))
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
  struct cursor in = read_record (&section);
  uint64_t here = offset_of (frame, &in);
  uint32_t back = cursor_u32 (&in);
  if (back == 0 || back > here || !read_cie (frame, here - back, &fde->cie))
    return false;

  uint8_t encoding = fde->cie.pointer_encoding;
  fde->offset = offset;
  fde->start = eh_frame_pointer (frame, &in, encoding);
  fde->end
      = fde->start + eh_frame_pointer (frame, &in, encoding & EH_FORMAT_MASK);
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
      struct cursor body = read_record (&section);
      /* An empty record ends the section.  */
      if (!cursor_left (&body))
        return false;
      *offset = offset_of (frame, &section);
      if (eh_frame_fde_at (frame, record, fde))
        return true;
    }
}

/* A pack is a series of blocks.  Each is a copy of earlier bytes, its model,
   with corrections for the 4-byte words that differ.  The model of a table's
   entry is the entry before it, and that of another record is the last one
   like it.  */

#include "gmon/pack.h"

#include "gmon/digest.h"
#include "gmon/layout.h"

#include <endian.h>
#include <string.h>

enum
{
  WORD = 4,
  GROUP = 8 * WORD, /* One byte tells which of these words differ.  */
  MODELS = 1 << 12
};

struct block
{
  size_t start;
  size_t size;
  size_t distance;  /* Back to the model; with 0, that is all zeros.  */
  bool has_numbers; /* Corrections are differences, and not new words.  */
};

static uint32_t
word_at (const uint8_t *profile, size_t offset)
{
  uint32_t word;
  memcpy (&word, profile + offset, sizeof word);
  return le32toh (word);
}

static uint32_t
model_word (const uint8_t *profile, const struct block *block, size_t offset)
{
  return block->distance ? word_at (profile, offset - block->distance) : 0;
}

static void
put_bytes_of (FILE *out, uint64_t number, int size)
{
  for (; size--; number >>= 8)
    putc_unlocked ((int)(number & 0xff), out);
}

static void
encode_block (FILE *out, const uint8_t *profile, struct block block)
{
  size_t end = block.start + block.size;
  put_uleb (out, block.size / GMON_UNIT);
  put_uleb (out, block.distance / GMON_UNIT * 2 + block.has_numbers);
  for (size_t group = block.start; group < end; group += GROUP)
    {
      unsigned differing = 0;
      for (size_t at = group; at < end && at < group + GROUP; at += WORD)
        differing
            |= (word_at (profile, at) != model_word (profile, &block, at))
               << (at - group) / WORD;
      putc_unlocked ((int)differing, out);
      for (size_t at = group; differing; at += WORD, differing >>= 1)
        {
          uint32_t word = word_at (profile, at);
          uint32_t change = word - model_word (profile, &block, at);
          if (change && block.has_numbers)
            put_uleb (out, change << 1 ^ -(change >> 31));
          else if (change)
            put_bytes_of (out, word, WORD);
        }
    }
}

/* Encode the SIZE bytes at START after the last ones that had KEY.  */
static void
encode_like (FILE *out, const uint8_t *profile, size_t start, size_t size,
             size_t *models, uint64_t key)
{
  size_t *model = &models[key % MODELS];
  encode_block (
      out, profile,
      (struct block){ start, size, *model ? start - *model : 0, false });
  *model = start;
}

void
pack_encode (FILE *out, const uint8_t *profile, size_t size)
{
  fputs (PACK_MAGIC, out);
  put_bytes_of (out, PACK_VERSION, sizeof (uint32_t));
  put_bytes_of (out, size, sizeof (uint64_t));
  put_bytes_of (out, gmon_digest (0, profile, size), sizeof (uint64_t));
  size_t models[MODELS] = { 0 };
  size_t at = sizeof (struct gmon_header);
  encode_block (out, profile, (struct block){ .size = at });
  for (size_t length; at < size; at += length)
    {
      length = word_at (profile, at + offsetof (struct gmon_record, size));
      uint32_t type
          = word_at (profile, at + offsetof (struct gmon_record, type));
      const struct gmon_layout *layout = gmon_layout_of (type);
      if (!layout->is_table)
        {
          encode_like (out, profile, at, length, models,
                       gmon_digest (type, profile + at + layout->size,
                                    length - layout->size));
          continue;
        }
      size_t entry_size
          = word_at (profile, at + offsetof (struct gmon_table, entry_size));
      size_t head = sizeof (struct gmon_table) + entry_size;
      encode_like (out, profile, at, head, models, type);
      if (length > head)
        encode_block (
            out, profile,
            (struct block){ at + head, length - head, entry_size, true });
    }
}

bool
pack_read_header (struct cursor *in, struct pack_header *header)
{
  cursor_bytes (in, PACK_MAGIC_SIZE);
  header->version = cursor_u32 (in);
  header->size = cursor_u64 (in);
  header->digest = cursor_u64 (in);
  return !in->failed && header->size
         && header->size / GROUP <= cursor_left (in);
}

static void
decode_block (struct cursor *in, uint8_t *profile, const struct block *block)
{
  unsigned differing = 0;
  for (size_t at = block->start; at < block->start + block->size;
       at += WORD, differing >>= 1)
    {
      if ((at - block->start) % GROUP == 0)
        differing = cursor_u8 (in);
      uint32_t word = model_word (profile, block, at);
      if ((differing & 1) && block->has_numbers)
        {
          uint32_t change = (uint32_t)cursor_uleb (in);
          word += change >> 1 ^ -(change & 1);
        }
      else if (differing & 1)
        word = cursor_u32 (in);
      word = htole32 (word);
      memcpy (profile + at, &word, sizeof word);
    }
}

bool
pack_decode (struct cursor *in, const struct pack_header *header,
             uint8_t *profile)
{
  for (size_t at = 0; at < header->size;)
    {
      uint64_t units = cursor_uleb (in), model = cursor_uleb (in);
      if (!units || units > (header->size - at) / GMON_UNIT
          || model / 2 > at / GMON_UNIT)
        return false;
      struct block block
          = { at, units * GMON_UNIT, model / 2 * GMON_UNIT, model & 1 };
      decode_block (in, profile, &block);
      at += block.size;
    }
  return !in->failed && !cursor_left (in)
         && gmon_digest (0, profile, header->size) == header->digest;
}

#include "gprof-multi/object/source_check.h"

#include "gprof-multi/object/elf_file.h"

#include <stdio.h>
#include <string.h>

enum
{
  BLOCK_SIZE = 64,
  LENGTH_SIZE = 8,
  MD5_SIZE = 16
};

/* One step of MD5, as RFC 1321 defines it.  */
static void
md5_block (uint32_t state[4], const uint8_t *block)
{
  /* The first 32 bits of the fraction of |sin (1)|, |sin (2)| and so on.  */
  static const uint32_t sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a,
    0xa8304613, 0xfd469501, 0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be,
    0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821, 0xf61e2562, 0xc040b340,
    0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8,
    0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c,
    0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa,
    0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92,
    0xffeff47d, 0x85845dd1, 0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1,
    0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391
  };
  static const uint8_t turns[4][4] = {
    { 7, 12, 17, 22 }, { 5, 9, 14, 20 }, { 4, 11, 16, 23 }, { 6, 10, 15, 21 }
  };
  uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
  for (size_t i = 0; i < 64; i++)
    {
      const uint32_t mixes[] = { (b & c) | (~b & d), (d & b) | (~d & c),
                                 b ^ c ^ d, c ^ (b | ~d) };
      const size_t words[] = { i, 5 * i + 1, 3 * i + 5, 7 * i };
      struct cursor word = cursor_over (block + 4 * (words[i / 16] % 16), 4);
      uint32_t sum = a + mixes[i / 16] + sines[i] + cursor_u32 (&word);
      unsigned turn = turns[i / 16][i % 4];
      a = d;
      d = c;
      c = b;
      b += sum << turn | sum >> (32 - turn);
    }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
}

static bool
has_md5 (FILE *file, const uint8_t *md5)
{
  uint32_t state[4] = { 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476 };
  uint8_t block[2 * BLOCK_SIZE];
  uint64_t length = 0;
  size_t count;
  for (; (count = fread (block, 1, BLOCK_SIZE, file)) == BLOCK_SIZE;
       length += count)
    md5_block (state, block);

  /* The rest is padded with a 1 bit, zeros and the length in bits.  */
  size_t end = count < BLOCK_SIZE - LENGTH_SIZE ? BLOCK_SIZE : sizeof block;
  memset (block + count, 0, end - count);
  block[count] = 0x80;
  for (size_t i = 0; i < LENGTH_SIZE; i++)
    block[end - LENGTH_SIZE + i] = (length + count) * 8 >> 8 * i;
  for (size_t at = 0; at < end; at += BLOCK_SIZE)
    md5_block (state, block + at);

  struct cursor expected = cursor_over (md5, MD5_SIZE);
  for (size_t i = 0; i < COUNT_OF (state); i++)
    if (state[i] != cursor_u32 (&expected))
      return false;
  return true;
}

enum source_change
source_change (const char *path, const uint8_t *md5, uint64_t built_ns)
{
  /* Where one file of a unit has a checksum all must, and some get zeros.  */
  static const uint8_t unknown[MD5_SIZE];
  struct stat status;
  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return SOURCE_UNCHANGED;
  FILE *file = md5 && memcmp (md5, unknown, MD5_SIZE) != 0 ? fopen (path, "re")
                                                           : NULL;
  if (!file)
    return built_ns && modified_ns (&status) > built_ns ? SOURCE_NEWER
                                                        : SOURCE_UNCHANGED;
  bool is_same = has_md5 (file, md5);
  fclose (file);
  return is_same ? SOURCE_UNCHANGED : SOURCE_EDITED;
}

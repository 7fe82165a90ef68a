#include "gprof-multi/object/plt.h"

#include "gprof-multi/object/symbols.h"
#include "gprof-multi/support/map.h"

#include <stdlib.h>
#include <string.h>

/* mov SLOT(%rip), %r11, with which a stub of lld -z retpolineplt starts.  */
#define LOAD_SLOT "\x4c\x8b\x1d"

/* If a stub starts at IN, which is at ADDRESS, return its size and set *SLOT.
   Otherwise return 0.  */
typedef unsigned stub_decoder (struct cursor in, uint64_t address,
                               uint64_t *slot);

static bool
skip_code (struct cursor *in, const char *code)
{
  size_t size = strlen (code);
  return cursor_left (in) >= size && memcmp (in->at, code, size) == 0
         && cursor_bytes (in, size);
}

static unsigned
decode_x86_64 (struct cursor in, uint64_t address, uint64_t *slot)
{
  const uint8_t *start = in.at;
  if (skip_code (&in, LOAD_SLOT))
    {
      /* A call of the retpoline follows, or without lazy binding a jump.  */
      *slot = address + 7 + (uint64_t)(int64_t)(int32_t)cursor_u32 (&in);
      return skip_code (&in, "\xe8") ? 32 : skip_code (&in, "\xe9") ? 16 : 0;
    }
  skip_code (&in, "\xf3\x0f\x1e\xfa"); /* endbr64 */
  if (skip_code (&in, "\x41\xbb"))     /* mov $INDEX, %r11d */
    cursor_u32 (&in);
  skip_code (&in, "\xf2");          /* bnd */
  if (!skip_code (&in, "\xff\x25")) /* jmp *SLOT(%rip) */
    return 0;
  int32_t distance = (int32_t)cursor_u32 (&in);
  *slot = address + (uint64_t)(in.at - start) + (uint64_t)(int64_t)distance;
  /* Two bytes pad the short form; the long one pushes an index.  */
  bool is_short = in.at - start < 8
                  && (skip_code (&in, "\x66\x90") || skip_code (&in, "\x90")
                      || skip_code (&in, "\xcc\xcc"));
  return is_short ? 8 : 16;
}

static unsigned
decode_aarch64 (struct cursor in, uint64_t address, uint64_t *slot)
{
  const uint8_t *start = in.at;
  in.big_endian = false;                   /* Code never is.  */
  if (skip_code (&in, "\x5f\x24\x03\xd5")) /* bti c */
    address += 4;
  uint32_t adrp = cursor_u32 (&in); /* adrp x16, SLOT */
  uint32_t load = cursor_u32 (&in); /* ldr x17, [x16, :lo12:SLOT] */
  if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
    return 0;
  uint64_t pages = (adrp >> 3 & 0x1ffffc) | (adrp >> 29 & 3);
  pages = (pages ^ 0x100000) - 0x100000;
  *slot = ((address >> 12) + pages) * 4096 + (load >> 10 & 0xfff) * 8;
  for (int i = 0; i < 3; i++)
    if (cursor_u32 (&in) == 0xd61f0220) /* br x17 */
      return in.at - start;
  return 0;
}

static const struct plt_kind
{
  unsigned machine;
  stub_decoder *decode;
  unsigned alignment;
  uint32_t irelative;
} plt_kinds[] = {
  { EM_X86_64, decode_x86_64, 8, R_X86_64_IRELATIVE },
  { EM_AARCH64, decode_aarch64, 4, R_AARCH64_IRELATIVE },
};

struct plt_reader
{
  struct elf_file *file;
  const struct plt_kind *kind;
  struct map stub_of_slot;
  plt_stub_list stubs;
};

static void
decode_section (struct plt_reader *reader, const struct elf_section *section)
{
  struct cursor in = elf_contents (reader->file, section);
  size_t first = reader->stubs.count;
  while (cursor_left (&in))
    {
      uint64_t slot;
      uint64_t start = section->address + (uint64_t)(in.at - section->bytes);
      unsigned size = reader->kind->decode (in, start, &slot);
      struct cursor code = in;
      /* The code that all such stubs share comes before the first.  */
      if (size && reader->stubs.count == first && start > section->address
          && skip_code (&code, LOAD_SLOT))
        *VECTOR_ADD (&reader->stubs)
            = (struct plt_stub){ .start = section->address,
                                 .size = start - section->address,
                                 .target = "retpoline" };
      if (size)
        {
          map_intern (&reader->stub_of_slot, slot, 0, reader->stubs.count);
          *VECTOR_ADD (&reader->stubs)
              = (struct plt_stub){ .start = start, .size = size };
        }
      cursor_bytes (&in, size ? size : reader->kind->alignment);
    }
}

static void
read_relocations (struct plt_reader *reader, struct cursor in,
                  const struct symbol_table *symbols)
{
  while (cursor_left (&in) >= sizeof (Elf64_Rela))
    {
      struct cursor entry = cursor_part (&in, sizeof (Elf64_Rela));
      uint32_t index
          = map_find (&reader->stub_of_slot, cursor_u64 (&entry), 0);
      if (index >= reader->stubs.count)
        continue;
      struct plt_stub *stub = &reader->stubs.items[index];
      uint64_t info = cursor_u64 (&entry);
      if (ELF64_R_TYPE (info) == reader->kind->irelative)
        stub->resolver = cursor_u64 (&entry);
      else if (ELF64_R_SYM (info) < symbols->count)
        {
          struct raw_symbol symbol;
          read_symbol (symbols, ELF64_R_SYM (info), &symbol);
          stub->target = *symbol.name ? symbol.name : NULL;
        }
    }
}

static void
read_stubs (struct plt_reader *reader)
{
  static const char *const code[]
      = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
  static const char *const relocations[]
      = { ".rela.plt", ".rela.dyn", ".rela.iplt" };
  struct elf_file *file = reader->file;
  struct symbol_table symbols = symbol_table (file, SHT_DYNSYM);
  for (size_t i = 0; i < COUNT_OF (code); i++)
    {
      const struct elf_section *section = elf_section_named (file, code[i]);
      if (section)
        decode_section (reader, section);
    }
  for (size_t i = 0; i < COUNT_OF (relocations); i++)
    read_relocations (
        reader, elf_contents (file, elf_section_named (file, relocations[i])),
        &symbols);
}

plt_stub_list
find_plt_stubs (struct elf_file *file)
{
  struct plt_reader reader = { .file = file };
  for (size_t i = 0; i < COUNT_OF (plt_kinds); i++)
    if (plt_kinds[i].machine == file->machine && file->word_size == 8)
      reader.kind = &plt_kinds[i];
  if (reader.kind)
    read_stubs (&reader);
  map_free (&reader.stub_of_slot);

  size_t kept = 0;
  for (size_t i = 0; i < reader.stubs.count; i++)
    if (reader.stubs.items[i].target || reader.stubs.items[i].resolver)
      reader.stubs.items[kept++] = reader.stubs.items[i];
  reader.stubs.count = kept;
  return reader.stubs;
}

#include "libmcount/objects/dynamic.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/kernel.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"

#include <sys/mman.h>

enum
{
  /* How many pages before its symbols an object's header is looked for.  */
  HEADER_SEARCH = 4096,
  HIDDEN_VERSION = 0x8000
};

uintptr_t
dynamic_value (const struct dynamic *dynamic, long tag)
{
  for (const ElfW (Dyn) *entry = dynamic->entries; entry && entry->d_tag;
       entry++)
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
  return 0;
}

void *
dynamic_pointer (const struct dynamic *dynamic, long tag)
{
  /* The loader relocates some entries in place, where it can write.  */
  uintptr_t address = dynamic_value (dynamic, tag);
  if (address && address < dynamic->elf.bias && address <= UINT32_MAX)
    address += dynamic->elf.bias;
  return (void *)address;
}

static bool
try_header (struct dynamic *dynamic, uintptr_t page)
{
  const ElfW (Ehdr) *header = (const void *)page;
  if (!is_readable (page) || memcmp (header->e_ident, ELFMAG, SELFMAG) != 0
      || !is_readable (page + header->e_phoff))
    return false;
  struct mapped_elf elf = mapped_elf_at (header);
  if (elf.bias != dynamic->elf.bias)
    return false;
  dynamic->elf = elf;
  return true;
}

/* The public part of a link map does not lead to the program headers.  */
static bool
find_segments (struct dynamic *dynamic, bool is_executable)
{
  if (is_executable)
    {
      dynamic->elf.segments = (const void *)auxiliary_value (AT_PHDR);
      dynamic->elf.segment_count = auxiliary_value (AT_PHNUM);
      return true;
    }
  if (try_header (dynamic, dynamic->elf.bias))
    return true;
  uintptr_t page = (uintptr_t)dynamic->symbols & -startup.page_size;
  for (int i = 0; page && i < HEADER_SEARCH; i++, page -= startup.page_size)
    if (try_header (dynamic, page))
      return true;
  return false;
}

struct dynamic
dynamic_of (const struct link_map *map)
{
  struct dynamic dynamic = { .elf.bias = map->l_addr, .entries = map->l_ld };
  dynamic.symbols = dynamic_pointer (&dynamic, DT_SYMTAB);
  dynamic.strings = dynamic_pointer (&dynamic, DT_STRTAB);
  dynamic.versions = dynamic_pointer (&dynamic, DT_VERSYM);
  dynamic.gnu_hash = dynamic_pointer (&dynamic, DT_GNU_HASH);
  return dynamic;
}

bool
dynamic_read (struct dynamic *dynamic, const struct link_map *map,
              bool is_executable)
{
  *dynamic = dynamic_of (map);
  return find_segments (dynamic, is_executable);
}

const char *
dynamic_soname (const struct dynamic *dynamic)
{
  uintptr_t offset = dynamic_value (dynamic, DT_SONAME);
  return offset ? dynamic->strings + offset : "";
}

/* The GNU hash table: the numbers of buckets, of the first symbol and of the
   filter's words, one more, the filter, the buckets, and for each symbol its
   hash, whose lowest bit ends a chain.  */

static const uint32_t *
hash_buckets (const uint32_t *table)
{
  return table + 4 + table[2] * (sizeof (uintptr_t) / sizeof *table);
}

static uint32_t
hash_of_symbol (const uint32_t *table, size_t index)
{
  return hash_buckets (table)[table[0] + index - table[1]];
}

ElfW (Sym)
    * dynamic_find (const struct dynamic *dynamic, const char *name,
                    const ElfW (Sym) * after)
{
  const uint32_t *table = dynamic->gnu_hash;
  uint32_t hash = 5381;
  if (!table)
    return NULL;
  for (const char *at = name; *at; at++)
    hash = hash * 33 + (unsigned char)*at;
  size_t index = hash_buckets (table)[hash % table[0]];
  for (bool more = index; more; index++)
    {
      ElfW (Sym) *symbol = &dynamic->symbols[index];
      uint32_t found = hash_of_symbol (table, index);
      if ((found | 1) == (hash | 1) && symbol > after
          && symbol->st_shndx != SHN_UNDEF
          && same_string (dynamic->strings + symbol->st_name, name))
        return symbol;
      more = !(found & 1);
    }
  return NULL;
}

void
dynamic_exported (const struct dynamic *dynamic, ElfW (Sym) * *first,
                  ElfW (Sym) * *end)
{
  const uint32_t *table = dynamic->gnu_hash;
  *first = *end = dynamic->symbols;
  if (!table)
    {
      /* The older table's second word is the number of symbols.  */
      table = dynamic_pointer (dynamic, DT_HASH);
      *end += table ? table[1] : 0;
      return;
    }
  size_t last = 0;
  for (uint32_t bucket = 0; bucket < table[0]; bucket++)
    if (hash_buckets (table)[bucket] > last)
      last = hash_buckets (table)[bucket];
  if (!last)
    return;
  while (!(hash_of_symbol (table, last) & 1))
    last++;
  *first += table[1];
  *end += last + 1;
}

bool
dynamic_is_default_version (const struct dynamic *dynamic,
                            const ElfW (Sym) * symbol)
{
  return !dynamic->versions
         || !(dynamic->versions[symbol - dynamic->symbols] & HIDDEN_VERSION);
}

bool
dynamic_unprotect (const struct dynamic *dynamic, bool writable)
{
  ElfW (Sym) * first, *end;
  dynamic_exported (dynamic, &first, &end);
  uintptr_t page = (uintptr_t)first & -startup.page_size;
  for (size_t i = 0; i < dynamic->elf.segment_count; i++)
    {
      const ElfW (Phdr) *segment = &dynamic->elf.segments[i];
      uintptr_t start = dynamic->elf.bias + segment->p_vaddr;
      if (segment->p_type != PT_LOAD
          || (uintptr_t)dynamic->symbols - start >= segment->p_memsz)
        continue;
      /* A policy may forbid making pages executable again, so they stay so. */
      int protection
          = PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0)
            | (writable || segment->p_flags & PF_W ? PROT_WRITE : 0);
      return !SYSCALL (mprotect, page, (uintptr_t)end - page, protection);
    }
  /* They lie in no segment if they are dynamic_copy_symbols' copy.  */
  return dynamic->symbols;
}

bool
dynamic_copy_symbols (struct dynamic *dynamic)
{
  ElfW (Sym) * first, *end;
  dynamic_exported (dynamic, &first, &end);
  size_t size = (char *)end - (char *)dynamic->symbols;
  const ElfW (Phdr) *section = find_segment (&dynamic->elf, PT_DYNAMIC);
  void *copy = section && section->p_flags & PF_W ? pages_map (size) : NULL;
  if (!copy)
    return false;
  for (ElfW (Dyn) *it = (ElfW (Dyn) *)dynamic->entries; it->d_tag; it++)
    if (it->d_tag == DT_SYMTAB)
      it->d_un.d_ptr += (uintptr_t)copy - (uintptr_t)dynamic->symbols;
  dynamic->symbols = memcpy (copy, dynamic->symbols, size);
  return true;
}

void *
dynamic_variable (const struct dynamic *dynamic, const char *name)
{
  const ElfW (Sym) *symbol = dynamic_find (dynamic, name, NULL);
  const ElfW (Rela) *relocations = dynamic_pointer (dynamic, DT_RELA);
  size_t count = dynamic_value (dynamic, DT_RELASZ) / sizeof *relocations;
  for (size_t i = dynamic_value (dynamic, DT_RELACOUNT); symbol && i < count;
       i++)
    if (&dynamic->symbols[ELF64_R_SYM (relocations[i].r_info)] == symbol)
      return *(void **)(dynamic->elf.bias + relocations[i].r_offset);
  return NULL;
}

bool
is_libc (const struct dynamic *dynamic)
{
  return same_string (dynamic_soname (dynamic), "libc.so.6");
}

bool
is_part_of_libc (const struct dynamic *dynamic)
{
  static const char *const sonames[]
      = { "libpthread.so.0", "libdl.so.2", "librt.so.1", "libutil.so.1" };
  for (size_t i = 0; i < COUNT_OF (sonames); i++)
    if (same_string (dynamic_soname (dynamic), sonames[i]))
      return true;
  return is_libc (dynamic);
}

bool
is_loader (const struct dynamic *dynamic)
{
  return after_prefix (dynamic_soname (dynamic), "ld-linux");
}

bool
is_libgcc (const struct dynamic *dynamic)
{
  return same_string (dynamic_soname (dynamic), "libgcc_s.so.1");
}

#include "audit/libcalls/exports.h"

#include "libmcount/base/kernel.h"
#include "libmcount/base/pages.h"
#include "libmcount/count/stub_code.h"

#include CPU_HEADER (libmcount/base, machine.h)

/* Before glibc 2.36, <elf.h> lacks these.  */
#ifndef DT_RELR
#define DT_RELRSZ 35
#define DT_RELR 36
#endif

bool
exports_init (struct exports *exports, size_t count)
{
  size_t size = 2;
  while (size <= count + count / 2)
    size *= 2;
  *exports = (struct exports){ pages_map (size * sizeof *exports->table), size,
                               UINTPTR_MAX, 0 };
  return exports->table;
}

void
exports_free (struct exports *exports)
{
  SYSCALL (munmap, exports->table, exports->size * sizeof *exports->table);
}

static struct export *
place_of (const struct exports *exports, uintptr_t address)
{
  for (size_t at = address * UINT64_C (0x9e3779b97f4a7c15) >> 32;; at++)
    {
      struct export *export = &exports->table[at & (exports->size - 1)];
      if (export->address == address || !export->address)
        return export;
    }
}

struct export *
exports_add (struct exports *exports, uintptr_t address)
{
  struct export *export = place_of (exports, address);
  export->address = address;
  if (address < exports->low)
    exports->low = address;
  if (address > exports->high)
    exports->high = address;
  return export;
}

struct export *
exports_find (const struct exports *exports, uintptr_t address)
{
  if (address < exports->low || address > exports->high)
    return NULL;
  struct export *export = place_of (exports, address);
  return export->address ? export : NULL;
}

/* The address of a resolver is not that of its IFUNC.  */
static void
fix (const struct exports *exports, uintptr_t address, bool is_ifunc)
{
  struct export *export = exports_find (exports, address);
  if (export && export->is_in_sight && export->is_ifunc == is_ifunc)
    export->is_fixed = true;
}

static void
fix_function (void *exports, uintptr_t address)
{
  fix (exports, address, false);
}

/* The relocations of the PLT are left out: they serve calls alone.  */
static void
scan_relocations (struct exports *exports, const struct dynamic *dynamic)
{
  const ElfW (Rela) *it = dynamic_pointer (dynamic, DT_RELA);
  const ElfW (Rela) *of_plt = dynamic_pointer (dynamic, DT_JMPREL);
  size_t count = dynamic_value (dynamic, DT_RELASZ) / sizeof *it;
  uintptr_t bias = dynamic->elf.bias;
  for (; count && it != of_plt; count--, it++)
    {
      uint32_t type = ELF64_R_TYPE (it->r_info);
      if (type == ARCH_RELATIVE || type == ARCH_IRELATIVE)
        fix (exports, bias + it->r_addend, type == ARCH_IRELATIVE);
      /* An offset from a stub leads nowhere.  */
      else if (it->r_addend)
        fix_function (
            exports,
            bias + dynamic->symbols[ELF64_R_SYM (it->r_info)].st_value);
    }
}

/* An even entry is the address of a word to relocate, and an odd one a bitmap
   of the 63 words that follow the last.  */
static void
scan_packed_relocations (struct exports *exports,
                         const struct dynamic *dynamic)
{
  const uint64_t *it = dynamic_pointer (dynamic, DT_RELR);
  size_t count = dynamic_value (dynamic, DT_RELRSZ) / sizeof *it;
  uintptr_t bias = dynamic->elf.bias;
  for (const uintptr_t *words = NULL; count; count--, it++)
    {
      bool is_bitmap = *it & 1;
      if (!is_bitmap)
        words = (const uintptr_t *)(bias + *it);
      if (!words)
        return;
      for (uint64_t bits = is_bitmap ? *it >> 1 : 1; bits; bits &= bits - 1)
        fix_function (exports, bias + words[__builtin_ctzll (bits)]);
      words += is_bitmap ? 63 : 1;
    }
}

void
exports_fix_taken (struct exports *exports, const struct dynamic *dynamic)
{
  struct address_search search
      = { exports->low, exports->high, fix_function, exports };
  scan_relocations (exports, dynamic);
  scan_packed_relocations (exports, dynamic);
  for (size_t i = 0; i < dynamic->elf.segment_count; i++)
    {
      const ElfW (Phdr) *segment = &dynamic->elf.segments[i];
      if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
        continue;
      if (segment->p_flags & PF_R)
        arch_find_addresses (
            (const uint8_t *)(dynamic->elf.bias + segment->p_vaddr),
            segment->p_filesz, &search);
      else /* Code that cannot be read may take any address.  */
        for (size_t at = 0; at < exports->size; at++)
          exports->table[at].is_fixed = true;
    }
}

#include "audit/old_loader.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/life/environment.h"

/* The words at the start of a GOT that ld.so sets for lazy binding.  */
enum
{
  GOT_LINK_MAP = 1,
  GOT_RESOLVER = 2,
  GOT_HEAD = 3
};

/* ld.so's usual trampoline, which it puts in an auditor's own GOT; or 0 if
   nothing is to be done.  */
static uintptr_t resolver;

void
old_loader_init (unsigned version)
{
  const char *auditors = environment_value ("LD_AUDIT");
  /* Another auditor, or LD_PROFILE, may want to see the calls.  */
  if (version >= 2 || (auditors && *next_item (auditors))
      || environment_value ("LD_PROFILE"))
    return;
  struct dynamic own
      = { .elf = mapped_elf_at (&__ehdr_start), .entries = _DYNAMIC };
  const uintptr_t *got = dynamic_pointer (&own, DT_PLTGOT);
  resolver = got ? got[GOT_RESOLVER] : 0;
}

/* ld.so reads an object's dynamic section through an array of pointers,
   indexed by tag, that follows the public part of its link map.  Changing
   those leaves the section as it is for everyone else.  */
static const ElfW (Dyn) * *find_entries (struct link_map *map)
{
  const ElfW (Dyn) **words = (const ElfW (Dyn) **)(map + 1),
                   *strings = map->l_ld;
  while (strings->d_tag && strings->d_tag != DT_STRTAB)
    strings++;
  for (size_t i = 0; i < 8; i++)
    if (words[i + DT_STRTAB] == strings)
      return words + i;
  return NULL;
}

/* What ld.so is given in place of an object's own entries.  */
struct substitute
{
  ElfW (Dyn) address;
  ElfW (Dyn) size;
  uintptr_t got[GOT_HEAD];
};

/* A copy of the address entry with TAG that leads to PLACE, whether or not
   this ld.so has added the bias to such entries.  */
static ElfW (Dyn)
    redirected (const struct dynamic *dynamic, long tag, const void *place)
{
  uintptr_t shift
      = (uintptr_t)place - (uintptr_t)dynamic_pointer (dynamic, tag);
  return (ElfW (Dyn)){ tag, { dynamic_value (dynamic, tag) + shift } };
}

/* The object's GOT will be read-only, so its PLT's relocations are passed off
   as ordinary ones, which ld.so applies at once.  */
static void
bind_now (const ElfW (Dyn) * *entries, const struct dynamic *dynamic,
          struct substitute *ours)
{
  const char *usual = dynamic_pointer (dynamic, DT_RELA);
  const char *of_plt = dynamic_pointer (dynamic, DT_JMPREL);
  size_t size = dynamic_value (dynamic, DT_RELASZ);
  size_t plt_size = dynamic_value (dynamic, DT_PLTRELSZ);
  if (usual + size == of_plt + plt_size)
    size -= plt_size;
  if (usual && usual + size != of_plt)
    {
      char *joined = keep_bytes (size + plt_size);
      if (!joined)
        return;
      memcpy (joined + size, of_plt, plt_size);
      usual = memcpy (joined, usual, size);
    }
  ours->address = redirected (dynamic, DT_JMPREL, usual ? usual : of_plt);
  ours->size = (ElfW (Dyn)){ DT_RELASZ, { size + plt_size } };
  entries[DT_RELA] = &ours->address;
  entries[DT_RELASZ] = &ours->size;
  static const ElfW (Dyn) none = { DT_PLTRELSZ, { 0 } };
  entries[DT_PLTRELSZ] = &none;
}

void
old_loader_bypass (struct link_map *map, const struct dynamic *dynamic)
{
  if (!map->l_prev
      && (dynamic_value (dynamic, DT_AUDIT)
          || dynamic_value (dynamic, DT_DEPAUDIT))
      && environment_value ("LD_AUDIT"))
    resolver = 0;
  uintptr_t *got = resolver ? dynamic_pointer (dynamic, DT_PLTGOT) : NULL;
  /* A prelinked object has something of its own in the GOT's head.  */
  if (!got || got[GOT_LINK_MAP] || is_loader (dynamic)
      || !dynamic_value (dynamic, DT_JMPREL))
    return;
  const ElfW (Dyn) **entries = find_entries (map);
  struct substitute *ours = entries ? keep_bytes (sizeof *ours) : NULL;
  if (!ours)
    return;
  if (entries[DT_BIND_NOW])
    bind_now (entries, dynamic, ours);
  else
    {
      /* ld.so writes its choice of trampoline where nothing reads it.  */
      got[GOT_LINK_MAP] = (uintptr_t)map;
      got[GOT_RESOLVER] = resolver;
      ours->address = redirected (dynamic, DT_PLTGOT, ours->got);
      entries[DT_PLTGOT] = &ours->address;
    }
}

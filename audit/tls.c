#include "audit/tls.h"

#include "audit/restart.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/kernel.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"
#include "libmcount/life/environment.h"
#include "libmcount/objects/objects.h"

#include CPU_HEADER (libmcount/base, machine.h)

#define TUNABLES_VARIABLE "GLIBC_TUNABLES"
#define STATIC_TLS_TUNABLE "glibc.rtld.optional_static_tls="

enum
{
  DEFAULT_STATIC_TLS = 512,
  /* The static block has about 1,400 bytes beyond the tunable's value.  Most
     of that is left for libraries that come by dlopen.  */
  SHARE_OF_SURPLUS = 512,
  /* A glibc without the tunable has this much in all.  */
  FIXED_SURPLUS = 1664,
  /* A library that claims more is damaged, and ld.so will say so.  */
  LARGEST_BLOCK = 1 << 30
};

/* The libraries with TLS, and the names that other objects need to find in
   the static block.  */
static struct holder
{
  struct holder *next;
  struct dynamic dynamic;
  size_t size; /* 0 once it has been added to static_size.  */
} * holders;

static struct wanted_name
{
  struct wanted_name *next;
  const char *name;
} * wanted_names;

static size_t static_size;
static struct mapped_elf loader;
static bool executable_has_tls;

/* An entry of a thread's table of TLS blocks.  The one before the table's
   start holds its length.  */
struct dtv_entry
{
  size_t value;
  void *to_free;
};

static void *first_dtv;

void
tls_init (void)
{
  first_dtv = *arch_dtv_slot ();
}

/* Note the names that DYNAMIC needs in the static block, and return whether
   its own variables must be there.  */
static bool
scan_relocations (const struct dynamic *dynamic)
{
  const ElfW (Rela) *all = dynamic_pointer (dynamic, DT_RELA);
  size_t count = dynamic_value (dynamic, DT_RELASZ) / sizeof *all;
  bool is_static = false;
  for (size_t i = dynamic_value (dynamic, DT_RELACOUNT); i < count; i++)
    if (ELF64_R_TYPE (all[i].r_info) == ARCH_STATIC_TLS)
      {
        const ElfW (Sym) *symbol
            = &dynamic->symbols[ELF64_R_SYM (all[i].r_info)];
        struct wanted_name *wanted;
        if (symbol == dynamic->symbols || symbol->st_shndx != SHN_UNDEF)
          is_static = true;
        else if ((wanted = keep_bytes (sizeof *wanted)))
          {
            *wanted
                = (struct wanted_name){ wanted_names,
                                        dynamic->strings + symbol->st_name };
            wanted_names = wanted;
          }
      }
  return is_static;
}

static bool
is_wanted (const struct dynamic *dynamic)
{
  const struct wanted_name *it = wanted_names;
  while (it && !dynamic_find (dynamic, it->name, NULL))
    it = it->next;
  return it;
}

static void
add_up (const struct dynamic *dynamic, bool is_executable)
{
  const ElfW (Phdr) *tls = find_segment (&dynamic->elf, PT_TLS);
  bool has_tls = tls && tls->p_memsz;
  struct holder *added = NULL;
  executable_has_tls |= is_executable && has_tls;
  if (!has_tls && !is_executable
      && !(dynamic_value (dynamic, DT_FLAGS) & DF_STATIC_TLS))
    return;
  if (has_tls && !is_executable && tls->p_memsz < LARGEST_BLOCK
      && (added = keep_bytes (sizeof *added)))
    {
      *added
          = (struct holder){ holders, *dynamic, tls->p_memsz + tls->p_align };
      holders = added;
    }
  bool is_static = scan_relocations (dynamic);
  for (struct holder *it = holders; it; it = it->next)
    if (it->size && ((it == added && is_static) || is_wanted (&it->dynamic)))
      {
        static_size += it->size;
        it->size = 0;
      }
}

static bool
loader_has_tunable (void)
{
  for (const ElfW (Phdr) *it = loader.segments;
       it < loader.segments + loader.segment_count; it++)
    if (it->p_type == PT_LOAD && it->p_flags & PF_R
        && bytes_contain ((const void *)(loader.bias + it->p_vaddr),
                          it->p_filesz, "optional_static_tls"))
      return true;
  return false;
}

/* Of several entries for the tunable, the last counts.  */
static uint64_t
static_tls_given (const char *tunables)
{
  uint64_t given = DEFAULT_STATIC_TLS;
  for (; tunables && *tunables; tunables = next_item (tunables))
    {
      const char *value = after_prefix (tunables, STATIC_TLS_TUNABLE);
      const char *digits = value ? after_prefix (value, "0x") : NULL;
      if (value)
        given = digits ? scan_number (&digits, 16) : scan_number (&value, 10);
    }
  return given;
}

static void
make_static_room (void)
{
  uint64_t given = static_tls_given (environment_value (TUNABLES_VARIABLE));
  if (static_size <= given + SHARE_OF_SURPLUS)
    return;
  char buffer[64];
  struct text setting = TEXT_IN (buffer);
  text_add (&setting, STATIC_TLS_TUNABLE);
  text_add_number (&setting, DEFAULT_STATIC_TLS + static_size);
  if (loader_has_tunable ())
    restart_adding (TUNABLES_VARIABLE, buffer);
  else if (static_size > FIXED_SURPLUS)
    restart_unprofiled ("under an auditor, this glibc has no room for its"
                        " libraries' thread-local storage");
}

static bool
is_loaded (const struct link_map *map, const char *name)
{
  for (; map; map = map->l_next)
    {
      struct dynamic dynamic = dynamic_of (map);
      if (same_string (base_name (map->l_name), base_name (name))
          || same_string (dynamic_soname (&dynamic), name))
        return true;
    }
  return false;
}

/* Whether every library that the objects around MAP need is among them.  */
static bool
is_complete (const struct link_map *map)
{
  while (map->l_prev)
    map = map->l_prev;
  for (const struct link_map *it = map; it; it = it->l_next)
    for (const ElfW (Dyn) *entry = it->l_ld; entry && entry->d_tag; entry++)
      if (entry->d_tag == DT_NEEDED
          && !is_loaded (map, dynamic_of (it).strings + entry->d_un.d_val))
        return false;
  return true;
}

void
tls_on_object (const struct link_map *map, const struct dynamic *dynamic)
{
  size_t before = static_size;
  if (is_loader (dynamic))
    loader = dynamic->elf;
  add_up (dynamic, !map->l_prev);
  if (static_size > before)
    make_static_room ();

  /* ld.so fails an assertion if no library has TLS and the executable has.
     A preloaded library is yet to come, and is likely to bring libc.  */
  const char *preloaded = environment_value ("LD_PRELOAD");
  if (executable_has_tls && !holders && !(preloaded && *preloaded)
      && is_complete (map))
    restart_unprofiled ("it has no libc, so ld.so cannot audit it; use"
                        " 'gprof-multi run --source=outside'");
}

/* If the table has grown by now, it came from ld.so's own allocator, and a
   glibc before 2.41 would hand it to realloc.  So it is moved to where it
   never needs to grow again.  */
void
tls_on_relocated (void)
{
  const struct dtv_entry *old = *arch_dtv_slot ();
  if (old == first_dtv)
    return;
  size_t length = old[-1].value + MAX_LOADED_OBJECTS;
  struct dtv_entry *roomy = pages_map ((length + 2) * sizeof *roomy);
  if (!roomy)
    return;
  memcpy (roomy, old - 1, (old[-1].value + 2) * sizeof *roomy);
  roomy->value = length;
  *arch_dtv_slot () = roomy + 1;
}

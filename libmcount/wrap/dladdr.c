#include "libmcount/wrap/dladdr.h"

#include "libmcount/base/text.h"
#include "libmcount/count/stub_slot.h"
#include "libmcount/state/run.h"
#include "libmcount/wrap/wrapper.h"

/* Before glibc 2.34 dladdr is in libdl, which need not be loaded, and libc
   exports what it is made of.  */
BIND (_dl_addr, NULL, WRAP_NEVER);

static void
copy_extra (const struct name *name, void **extra, int flags)
{
  if (flags == RTLD_DL_LINKMAP)
    *extra = name->map;
  else if (flags == RTLD_DL_SYMENT)
    *extra = (void *)name->symbol;
}

WRAPPER (int, dladdr1, const void *address, Dl_info *info, void **extra,
         int flags)
{
  struct name name;
  if (!name_address (address, CALLER, &name))
    return 0;
  *info = name.info;
  copy_extra (&name, extra, flags);
  return 1;
}

WRAPPER (int, dladdr, const void *address, Dl_info *info)
{
  struct name name;
  if (!name_address (address, CALLER, &name))
    return 0;
  *info = name.info;
  return 1;
}

static bool
ask_libc (const void *caller, struct name *name)
{
  const void *address = (const void *)name->origin;
  int (*old) (const void *, Dl_info *, struct link_map **, const ElfW (Sym) **)
      = wrapper_real (&wrapper__dl_addr, caller);
  if (old)
    return old (address, &name->info, &name->map, &name->symbol);
  __typeof__ (&wrap_dladdr1) real = wrapper_real (&wrapper_dladdr1, caller);
  return real (address, &name->info, (void **)&name->map, RTLD_DL_LINKMAP)
         && real (address, &name->info, (void **)&name->symbol,
                  RTLD_DL_SYMENT);
}

static uintptr_t
origin_of (const void *address, const void *caller)
{
  const struct object *object = object_at ((uintptr_t)address);
  if (object && object->is_runtime)
    for (const struct wrapper *wrapper = __start_gmon_wrappers;
         wrapper < __stop_gmon_wrappers; wrapper++)
      if (wrapper->ours == address)
        return (uintptr_t)wrapper_real (wrapper, caller);
  return stubs_origin (object, (uintptr_t)address);
}

static uintptr_t
wrapped_address (const struct dynamic *dynamic, const ElfW (Sym) * symbol)
{
  uintptr_t value = dynamic->elf.bias + symbol->st_value;
  for (const struct wrapper *wrapper = __start_gmon_wrappers;
       wrapper < __stop_gmon_wrappers; wrapper++)
    if ((uintptr_t)wrapper->ours == value
        && same_string (wrapper->name, dynamic->strings + symbol->st_name))
      /* libc's code lies below its dynamic section.  */
      return wrapper_real_between (wrapper, dynamic->elf.bias,
                                   (uintptr_t)dynamic->entries);
  return value;
}

uintptr_t
true_address (const struct dynamic *dynamic, const ElfW (Sym) * symbol,
              struct object **hint)
{
  uintptr_t value = dynamic->elf.bias + symbol->st_value;
  if (!is_function (symbol))
    return value;
  if (!object_holds (*hint, value))
    *hint = object_at (value);
  if (!*hint || !(*hint)->is_runtime)
    return value;
  return (*hint)->stubs ? stubs_origin (*hint, value)
                        : wrapped_address (dynamic, symbol);
}

static bool
has_address (const ElfW (Sym) * symbol)
{
  return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS
         && ELF64_ST_TYPE (symbol->st_info) != STT_TLS
         && ELF64_ST_BIND (symbol->st_info) != STB_LOCAL;
}

/* Of the symbols that cover the address, the first of those that start last.
 */
static void
search (const struct dynamic *dynamic, struct name *name)
{
  const ElfW (Sym) *best = NULL;
  ElfW (Sym) * symbol, *end;
  struct object *hint = NULL;
  uintptr_t best_start = 0;
  for (dynamic_exported (dynamic, &symbol, &end); symbol < end; symbol++)
    {
      uintptr_t start = true_address (dynamic, symbol, &hint);
      if (start > best_start && has_address (symbol)
          && (name->origin == start || name->origin - start < symbol->st_size))
        {
          best = symbol;
          best_start = start;
        }
    }
  name->differs |= best != name->symbol;
  name->symbol = best;
  name->info.dli_sname = best ? dynamic->strings + best->st_name : NULL;
  name->info.dli_saddr = (void *)best_start;
}

bool
name_address (const void *address, const void *caller, struct name *name)
{
  *name = (struct name){ .origin = origin_of (address, caller) };
  name->differs = name->origin != (uintptr_t)address;
  if (!ask_libc (caller, name))
    return false;
  struct dynamic dynamic = dynamic_of (name->map);
  if ((*run.settings.libcalls && *name->map->l_name)
      || is_part_of_libc (&dynamic) || is_libgcc (&dynamic))
    search (&dynamic, name);
  /* Whoever asks about a function pointer gets the same pointer back.  */
  if (name->symbol)
    name->info.dli_saddr
        = (char *)name->info.dli_saddr + ((uintptr_t)address - name->origin);
  return true;
}

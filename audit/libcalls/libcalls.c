#include "audit/libcalls/libcalls.h"

#include "audit/libcalls/exports.h"
#include "gmon/cpu.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/text.h"
#include "libmcount/count/chosen_objects.h"
#include "libmcount/count/stubs.h"
#include "libmcount/patch/patch.h"
#include "libmcount/wrap/dladdr.h"
#include "libmcount/wrap/wrapper.h"

#include CPU_HEADER (libmcount/base, machine.h)

/* Compilers and profilers call these, not the program, and some with all
   registers live.  */
static const char *const never_counted[] = { "mcount",
                                             "_mcount",
                                             "__fentry__",
                                             "__cyg_profile_func_enter",
                                             "__cyg_profile_func_exit",
                                             "__monstartup",
                                             "_mcleanup",
                                             "moncontrol",
                                             "_dl_mcount_wrapper",
                                             "_dl_mcount_wrapper_check",
                                             "__tls_get_addr" };

struct library
{
  const struct dynamic *dynamic;
  struct object *object;
  ElfW (Sym) * first;
  ElfW (Sym) * end;
  struct exports exports;
  struct stub_area *stubs;
  struct object *hint;
};

bool
libcalls_are_wanted (const struct dynamic *dynamic, const char *path)
{
  const char *soname = dynamic_soname (dynamic);
  return !after_prefix (soname, "ld-linux")
         && is_chosen_object (AT_SYMBOLS, path, soname);
}

static bool
is_ifunc (const ElfW (Sym) * symbol)
{
  return ELF64_ST_TYPE (symbol->st_info) == STT_GNU_IFUNC;
}

static bool
may_have_stub (const struct dynamic *dynamic, const ElfW (Sym) * symbol)
{
  const char *name = dynamic->strings + symbol->st_name;
  if (!is_function (symbol) || symbol->st_other & ARCH_OWN_CONVENTION)
    return false;
  for (size_t i = 0; i < COUNT_OF (never_counted); i++)
    if (*name == *never_counted[i] && same_string (name, never_counted[i]))
      return false;
  return true;
}

/* SYMBOL's true address if that is in the library's code, or 0.  */
static uintptr_t
code_address (struct library *library, const ElfW (Sym) * symbol)
{
  if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx == SHN_ABS
      || ELF64_ST_TYPE (symbol->st_info) == STT_TLS)
    return 0;
  uintptr_t address = true_address (library->dynamic, symbol, &library->hint);
  return object_holds (library->object, address) ? address : 0;
}

/* Return how many stubs may be needed.  */
static size_t
collect (struct library *library)
{
  size_t count = 0;
  for (const ElfW (Sym) *symbol = library->first; symbol < library->end;
       symbol++)
    {
      uintptr_t address = code_address (library, symbol);
      if (!address)
        continue;
      struct export *export = exports_add (&library->exports, address);
      export->is_fixed |= !may_have_stub (library->dynamic, symbol);
      export->is_ifunc |= is_ifunc (symbol);
      export->is_in_sight
          |= address == library->dynamic->elf.bias + symbol->st_value;
      count += is_function (symbol) + is_ifunc (symbol);
    }
  return count;
}

/* The names of one wrapper share a stub, apart from their unwrapped aliases.
 */
static uintptr_t
stub_for_wrapper (struct stub_area *area, uintptr_t function,
                  uintptr_t wrapper)
{
  for (size_t i = 0; i < area->used; i++)
    if (area->slots[i].target == wrapper)
      return (uintptr_t)area->code + i * STUB_SIZE;
  return stubs_add (area, function, wrapper);
}

static void
redirect (struct library *library, ElfW (Sym) * symbol)
{
  uintptr_t bias = library->dynamic->elf.bias, value = bias + symbol->st_value;
  uintptr_t address = code_address (library, symbol);
  struct export *export = exports_find (&library->exports, address);
  /* A resolver that is exported under a name of its own stays as it is.  */
  if (!export || !is_function (symbol)
      || export->is_ifunc != is_ifunc (symbol))
    return;
  /* Even a fixed function gets a slot: an IFUNC may choose it.  */
  uintptr_t stub = export->stub;
  if (value != address)
    stub = stub_for_wrapper (library->stubs, address, value);
  else if (!stub)
    stub = export->stub = export->is_ifunc
                              ? stubs_add_resolver (library->stubs, address)
                              : stubs_add (library->stubs, address, address);
  if (!export->is_fixed)
    symbol->st_value = stub - bias;
}

static bool
bind_stubs (struct library *library)
{
  size_t count = collect (library);
  if (!count)
    return true;
  library->stubs = stubs_reserve (library->object, count, GMON_LIBCALL_ARCS);
  if (!library->stubs)
    return false;
  exports_fix_taken (&library->exports, library->dynamic);
  if (!dynamic_unprotect (library->dynamic, true))
    return false;
  for (ElfW (Sym) *symbol = library->first; symbol < library->end; symbol++)
    redirect (library, symbol);
  dynamic_unprotect (library->dynamic, false);
  return true;
}

static void
bind_exported (const struct dynamic *dynamic, struct object *object)
{
  struct library library = { .dynamic = dynamic, .object = object };
  dynamic_exported (dynamic, &library.first, &library.end);
  bool is_done = exports_init (&library.exports, library.end - library.first);
  if (is_done)
    {
      is_done = bind_stubs (&library);
      exports_free (&library.exports);
    }
  if (!is_done)
    chosen_object_failed (base_name (object->path));
}

/* A wrapper may call the real function twice or not at all.  So its own calls
   are counted in that function's place, and the runtime's calls are not.  */
static void
count_at_wrapper (const struct dynamic *dynamic, struct stub_area *area,
                  const struct wrapper *wrapper, uintptr_t real)
{
  uintptr_t bias = dynamic->elf.bias, ours = (uintptr_t)wrapper->ours;
  uintptr_t uncounted = patch_past_counting (area->library, real);
  if (!uncounted)
    return;
  for (ElfW (Sym) *symbol = NULL;
       (symbol = dynamic_find (dynamic, wrapper->name, symbol));)
    if (bias + symbol->st_value == ours && may_have_stub (dynamic, symbol))
      symbol->st_value = stub_for_wrapper (area, real, ours) - bias;
  wrapper_set_real (wrapper, area->library->link_namespace, (void *)uncounted);
}

static void
bind_wrapped (const struct dynamic *dynamic, struct object *object)
{
  struct stub_area *area = NULL;
  for (const struct wrapper *wrapper = __start_gmon_wrappers;
       wrapper < __stop_gmon_wrappers; wrapper++)
    {
      uintptr_t real
          = wrapper_real_between (wrapper, object->start, object->end);
      if (real && !area)
        {
          area = stubs_reserve (object, MAX_WRAPPERS, GMON_PATCHED_ARCS);
          if (!area || !dynamic_unprotect (dynamic, true))
            return;
        }
      if (real)
        count_at_wrapper (dynamic, area, wrapper, real);
    }
  if (area)
    dynamic_unprotect (dynamic, false);
}

void
libcalls_bind (const struct dynamic *dynamic, struct object *object)
{
  if (patch_is_counting (object))
    bind_wrapped (dynamic, object);
  else if (object->facts.flags & GMON_OBJECT_LIBCALLS)
    bind_exported (dynamic, object);
}

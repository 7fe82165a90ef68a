#include "audit/bind.h"

#include "libmcount/state/run.h"

/* A function tells the version, since not every linker makes symbols of the
   versions' names.  This one came with 2.17, and like the hooks it is found
   only through a GNU hash table.  */
bool
is_supported (const struct dynamic *libc)
{
  return dynamic_find (libc, "secure_getenv", NULL);
}

bool
is_bound_elsewhere (const struct dynamic *libc)
{
  const ElfW (Sym) *symbol = dynamic_find (libc, "_mcleanup", NULL);
  const ElfW (Phdr) *data = find_segment (&libc->elf, PT_DYNAMIC);
  return symbol && data && symbol->st_value > data->p_vaddr;
}

static void
bind_wrapper (const struct dynamic *dynamic, const struct wrapper *wrapper,
              long link_namespace)
{
  ElfW (Sym) *symbol = NULL;
  uintptr_t real = 0;
  while ((symbol = dynamic_find (dynamic, wrapper->name, symbol)))
    if (ELF64_ST_TYPE (symbol->st_info) == STT_FUNC
        && dynamic_is_default_version (dynamic, symbol))
      real = symbol->st_value;
  if (real)
    wrapper_set_real (wrapper, link_namespace,
                      (void *)(dynamic->elf.bias + real));
  if (wrapper->use == WRAP_NEVER)
    return;
  while ((symbol = dynamic_find (dynamic, wrapper->name, symbol)))
    if (wrapper->use == WRAP_EVERY_VERSION
        || (real && symbol->st_value == real))
      symbol->st_value = (uintptr_t)wrapper->ours - dynamic->elf.bias;
}

static bool
is_needed (const struct wrapper *wrapper)
{
  return wrapper->use != WRAP_FOR_TOGGLE || run.settings.signal;
}

void
bind_wrappers (const struct dynamic *dynamic, long link_namespace)
{
  for (const struct wrapper *wrapper = __start_gmon_wrappers;
       wrapper < __stop_gmon_wrappers; wrapper++)
    if (is_needed (wrapper))
      bind_wrapper (dynamic, wrapper, link_namespace);
}

/* Naming an address as dladdr would if no symbol had been changed.  libc reads
   the very values that now lead to stubs and wrappers.  */

#ifndef LIBMCOUNT_WRAP_DLADDR_H
#define LIBMCOUNT_WRAP_DLADDR_H

#include "libmcount/objects/dynamic.h"

#include <dlfcn.h>

struct name
{
  Dl_info info;
  struct link_map *map;
  const ElfW (Sym) * symbol;
  uintptr_t origin; /* The address, or what it stands in for.  */
  bool differs;     /* From what libc says now.  */
};

/* False if ADDRESS is in no object.  CALLER is that of the wrapper.  */
bool name_address (const void *address, const void *caller, struct name *name);

/* Where SYMBOL is in its library, whether or not it now means a stub or a
   wrapper.  *HINT is null at first, and saves searches.  */
uintptr_t true_address (const struct dynamic *dynamic,
                        const ElfW (Sym) * symbol, struct object **hint);

#endif

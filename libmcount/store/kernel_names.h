/* The names of the kernel's functions.  A profile keeps those that it uses,
   since the addresses change with every boot and only root may see them.  */

#ifndef LIBMCOUNT_STORE_KERNEL_NAMES_H
#define LIBMCOUNT_STORE_KERNEL_NAMES_H

#include "libmcount/store/writer.h"

/* A zeroed one is empty.  Any number of threads and stores may share one.  */
struct kernel_names
{
  struct kernel_symbol *symbols; /* By address.  */
  size_t count;
  char *text;
  size_t text_size;
};

/* Read /proc/kallsyms, which takes some 50 ms and a descriptor.  False if it
   is missing or hides the addresses.  */
bool kernel_names_load (struct kernel_names *names);
void kernel_names_free (struct kernel_names *names);

/* Add the kernel's frames in a perf sample's CALLCHAIN on top of CALLER, which
   has LEVEL frames.  Return the innermost, or 0 if there is no room.  This may
   run in a signal handler.  */
gmon_ref add_kernel_frames (const struct kernel_names *names,
                            struct writer *writer, size_t level,
                            gmon_ref caller, const uint64_t *callchain,
                            size_t count);

/* Whether a page fault led to CALLCHAIN.  */
bool is_page_fault (const struct kernel_names *names,
                    const uint64_t *callchain, size_t count);

#endif

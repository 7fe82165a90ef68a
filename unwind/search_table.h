/* An object's unwind tables.  Addresses are the program's, and pointers lead
   to bytes in this process, which the caller keeps there.  Everything here may
   run in a signal handler.  */

#ifndef UNWIND_SEARCH_TABLE_H
#define UNWIND_SEARCH_TABLE_H

#include "unwind/eh_frame.h"
#include "unwind/go_table.h"

#include <link.h>

/* START is relative to the HEADER of its tables.  */
struct unwind_index_entry
{
  int32_t start;
  int32_t fde;
};

struct unwind_tables
{
  uintptr_t header;                       /* .eh_frame_hdr.  */
  const struct unwind_index_entry *index; /* Sorted by START.  */
  size_t count;
  struct eh_frame frames; /* The whole segment that holds .eh_frame.  */
  uintptr_t fde_base;     /* What turns an entry's FDE into an offset there. */
  uintptr_t bias;
  uintptr_t code_start;
  uintptr_t entry; /* Where it starts as a program, or 0.  */
  /* Further indexes of the same object; see file_tables.h.  */
  const struct unwind_tables *next;
  const struct go_table *go;
};

static inline const struct unwind_tables *
unwind_tables_next (const struct unwind_tables *tables)
{
  return __atomic_load_n (&tables->next, __ATOMIC_ACQUIRE);
}

/* Go's table of the object, or NULL.  */
static inline const struct go_table *
unwind_tables_go (const struct unwind_tables *tables)
{
  const struct unwind_tables *next = unwind_tables_next (tables);
  return next ? next->go : NULL;
}

/* Find the tables of an object that the program has loaded with BIAS, in the
   SIZE bytes of its FILE.  */
void unwind_tables_in_file (struct unwind_tables *tables, uintptr_t bias,
                            const ElfW (Phdr) * segments, size_t count,
                            const void *file, size_t size);

/* The same for one that is mapped here.  It need not be relocated.  */
static inline void
unwind_tables_init (struct unwind_tables *tables, uintptr_t bias,
                    const ElfW (Phdr) * segments, size_t count)
{
  unwind_tables_in_file (tables, bias, segments, count, NULL, 0);
}

/* Find the FDE that covers ADDRESS.  */
bool unwind_tables_find (const struct unwind_tables *tables, uintptr_t address,
                         struct eh_fde *fde);

/* Where the code around ADDRESS that no FDE covers begins.  */
uintptr_t unwind_tables_gap (const struct unwind_tables *tables,
                             uintptr_t address);

/* The bounds of the function around ADDRESS.  */
bool unwind_extent (const struct unwind_tables *tables, uintptr_t address,
                    uintptr_t *start, uintptr_t *end);

#endif

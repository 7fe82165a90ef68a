/* An object's unwind tables, as they lie in memory.  Everything here may run
   in a signal handler; the caller keeps the object mapped.  */

#ifndef UNWIND_SEARCH_TABLE_H
#define UNWIND_SEARCH_TABLE_H

#include "unwind/eh_frame.h"

#include <link.h>

/* Both fields are relative to .eh_frame_hdr.  */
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
  uintptr_t entry;        /* Where it starts as a program, or 0.  */
};

/* Find the tables of an object, which is mapped but need not be relocated.  */
void unwind_tables_init (struct unwind_tables *tables, uintptr_t bias,
                         const ElfW (Phdr) * segments, size_t count);

/* Find the FDE that covers ADDRESS.  */
bool unwind_tables_find (const struct unwind_tables *tables, uintptr_t address,
                         struct eh_fde *fde);

/* Where the code around ADDRESS that no FDE covers begins; 0 if no FDE lies
   before it.  */
uintptr_t unwind_tables_gap (const struct unwind_tables *tables,
                             uintptr_t address);

/* The bounds of the function around ADDRESS.  */
bool unwind_extent (const struct unwind_tables *tables, uintptr_t address,
                    uintptr_t *start, uintptr_t *end);

#endif

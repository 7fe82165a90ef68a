/* The table of functions that Go's linker puts into every program, stripped or
   not (.gopclntab), for Go 1.16 and later on 64-bit little-endian CPUs.
   Addresses are link-time ones.  Nothing here calls libc or reads outside the
   table; it may run in a signal handler.  */

#ifndef UNWIND_GO_TABLE_H
#define UNWIND_GO_TABLE_H

#include "gmon/cursor.h"

struct go_table
{
  unsigned version; /* The first Go with this layout: 16, 18 or 20.  */
  unsigned quantum; /* Divides the length of every instruction.  */
  uint64_t count;   /* Of functions.  */
  uint64_t text;    /* What their addresses are relative to.  */
  /* Go calls these funcnametab, cutab, filetab, pctab and pclntable.  Each
     runs to the end of the section.  */
  struct cursor names;
  struct cursor units;
  struct cursor files;
  struct cursor values;
  struct cursor functions;
};

enum go_function_flag
{
  GO_TOP_FRAME = 1, /* It has no caller.  */
  GO_WRITES_SP = 2  /* It may switch stacks.  */
};

struct go_function
{
  uint64_t entry;
  uint64_t end;
  const char *name;
  /* For go_value_at: how far the stack pointer lies below that of the entry,
     the file's index among those of the unit, and the line.  */
  uint32_t depths;
  uint32_t files;
  uint32_t lines;
  uint32_t unit;      /* Where its files start in the table's UNITS.  */
  int32_t first_line; /* 0 before Go 1.20.  */
  uint8_t flags;
};

/* Find the table in the SIZE bytes of an ELF FILE; false, and an empty
   table, if it has none.  */
bool go_table_open (struct go_table *table, const void *file, size_t size);

/* Read the function with INDEX; false if there is no sound one.  They are in
   the order of their addresses.  */
bool go_function_at (const struct go_table *table, uint64_t index,
                     struct go_function *function);

/* The same for the one around ADDRESS.  */
bool go_function_around (const struct go_table *table, uint64_t address,
                         struct go_function *function);

/* What FUNCTION's table of values at OFFSET says for ADDRESS, or -1.  */
int32_t go_value_at (const struct go_table *table,
                     const struct go_function *function, uint32_t offset,
                     uint64_t address);

#endif

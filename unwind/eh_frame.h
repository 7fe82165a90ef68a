/* The records of an .eh_frame or .debug_frame section, for any CPU and either
   byte order.  The runtime reads them in memory and the reporter in files.
   Nothing here calls libc or reads outside the section; it may run in a signal
   handler.  */

#ifndef UNWIND_EH_FRAME_H
#define UNWIND_EH_FRAME_H

#include "gmon/cursor.h"

/* Bytes that hold the section, and the address that the first of them has in
   the program.  */
struct eh_frame
{
  const uint8_t *bytes;
  size_t size;
  uint64_t address;
  unsigned address_size; /* 4 or 8.  */
  bool big_endian;
  bool is_debug_frame;
  uint64_t bias; /* What to add to the absolute addresses of such a one.  */
};

/* How a pointer is stored: a format, plus what it is relative to.  */
enum eh_encoding
{
  EH_ADDRESS = 0x00,
  EH_ULEB = 0x01,
  EH_U16 = 0x02,
  EH_U32 = 0x03,
  EH_U64 = 0x04,
  EH_SLEB = 0x09,
  EH_S16 = 0x0a,
  EH_S32 = 0x0b,
  EH_S64 = 0x0c,
  EH_FORMAT_MASK = 0x0f,
  EH_FROM_HERE = 0x10,
  EH_FROM_DATA = 0x30
};

/* What several functions have in common.  */
struct eh_cie
{
  uint64_t code_factor;
  int64_t data_factor;
  uint64_t return_column;
  uint8_t pointer_encoding;
  bool has_augmentation_data;
  bool is_signal_frame;
  struct cursor program;
};

/* How to unwind the code from START up to END.  */
struct eh_fde
{
  const struct eh_frame *section;
  uint64_t offset; /* Of its record.  */
  uint64_t start;
  uint64_t end;
  struct eh_cie cie;
  struct cursor program;
};

/* A cursor from OFFSET to the end of FRAME.  */
struct cursor eh_frame_cursor (const struct eh_frame *frame, uint64_t offset);

/* Read a pointer through IN, which is a cursor into FRAME.  */
uint64_t eh_frame_pointer (const struct eh_frame *frame, struct cursor *in,
                           uint8_t encoding);

/* Read the FDE at OFFSET; false if there is no sound one.  */
bool eh_frame_fde_at (const struct eh_frame *frame, uint64_t offset,
                      struct eh_fde *fde);

/* Read the first sound FDE from *OFFSET on that covers any code, and move
 *OFFSET past it; false if none is left.  Start with *OFFSET at 0.  */
bool eh_frame_next (const struct eh_frame *frame, uint64_t *offset,
                    struct eh_fde *fde);

#endif

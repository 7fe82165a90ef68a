/* The parts of one x86 instruction.  The unwinder, the patcher and the
   reporter all read code through this, the last on any host.  It calls
   nothing and may run in a signal handler.  */

#ifndef UNWIND_X86_H
#define UNWIND_X86_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum
{
  X86_MAX_LENGTH = 15,
  X86_REX_W = 8
};

/* Where execution goes next.  The values are the letters of a table.  */
enum x86_flow
{
  X86_NEXT = '.',
  X86_CALL = 'c',   /* These three go IMMEDIATE bytes past the end.  */
  X86_JUMP = 'j',   /* Always.  */
  X86_BRANCH = 'b', /* If a condition holds.  */
  X86_INDIRECT_CALL = 'C',
  X86_INDIRECT_JUMP = 'J',
  X86_RETURN = 'r',
  X86_ODD = 'x' /* It traps, or compilers do not emit it for 64-bit code.  */
};

/* Registers have the numbers that instructions use, which are not DWARF's.  */
struct x86_instruction
{
  uint8_t length;
  uint8_t flow; /* An enum x86_flow.  */
  uint8_t map;  /* 0 for opcodes of one byte; then 0f, 0f 38 and 0f 3a.  */
  uint8_t opcode;
  uint8_t rex;
  uint8_t repeat; /* The prefix f2 or f3, or 0.  */
  bool is_short;  /* Has the prefix 66.  */
  bool is_vector; /* Has a VEX, EVEX or XOP prefix.  */
  uint8_t third;  /* The register that such a prefix names.  */
  uint8_t reg;    /* The two operands of the ModRM byte.  */
  uint8_t rm;
  bool rm_is_register;
  bool has_base;           /* The operand's address includes RM.  */
  uint8_t scale;           /* Of its index register, or 0 if it has none.  */
  bool is_pc_relative;     /* It lies DISPLACEMENT bytes past the end.  */
  uint8_t displacement_at; /* Counted from the instruction's first byte.  */
  uint8_t immediate_size;  /* The immediate is the instruction's last part.  */
  int32_t displacement;
  int64_t immediate;
};

/* False if the SIZE bytes at BYTES do not start with a whole instruction.  */
bool x86_decode (const uint8_t *bytes, size_t size, bool is_64_bit,
                 struct x86_instruction *out);

#endif

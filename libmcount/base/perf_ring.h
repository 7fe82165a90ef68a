/* Reading the ring into which the kernel writes a perf event's records.
   Everything here may run in a signal handler.  */

#ifndef LIBMCOUNT_BASE_PERF_RING_H
#define LIBMCOUNT_BASE_PERF_RING_H

#include "gmon/cpu.h"
#include "gmon/cursor.h"
#include CPU_HEADER (libmcount/base, perf_registers.h)

#include <linux/perf_event.h>

enum
{
  PERF_REGISTER_COUNT = __builtin_popcountll (PERF_USER_REGISTERS),
  LARGEST_PERF_RECORD = 64 << 10
};

/* A writable mapping of an event: a page, and then SIZE bytes of records.  */
struct perf_ring
{
  struct perf_event_mmap_page *control;
  const uint8_t *data;
  size_t size; /* A power of two.  */
};

/* How many bytes the kernel has written so far.  */
static inline uint64_t
perf_ring_head (const struct perf_ring *ring)
{
  /* Pairs with the kernel's barrier before it moves the head.  */
  return __atomic_load_n (&ring->control->data_head, __ATOMIC_ACQUIRE);
}

/* The word at OFFSET of the oldest record, which may wrap around.  */
static inline const void *
perf_ring_word (const struct perf_ring *ring, size_t offset)
{
  return ring->data + ((ring->control->data_tail + offset) & (ring->size - 1));
}

/* The oldest record, or NULL if there is none before HEAD.  One that wraps
   around is copied to SPARE, which has room for the event's largest.  */
static inline const struct perf_event_header *
perf_ring_oldest (const struct perf_ring *ring, uint64_t head, void *spare)
{
  if (ring->control->data_tail >= head)
    return NULL;
  const struct perf_event_header *record = perf_ring_word (ring, 0);
  size_t room = ring->data + ring->size - (const uint8_t *)record;
  if (record->size <= room)
    return record;
  __builtin_memcpy (spare, record, room);
  __builtin_memcpy ((char *)spare + room, ring->data, record->size - room);
  return spare;
}

/* Let the kernel overwrite RECORD, which is the oldest.  */
static inline void
perf_ring_pass (const struct perf_ring *ring,
                const struct perf_event_header *record)
{
  /* Pairs with the kernel's load of the tail before it writes.  */
  __atomic_store_n (&ring->control->data_tail,
                    ring->control->data_tail + record->size, __ATOMIC_RELEASE);
}

/* What the event did not ask for is 0.  */
struct perf_sample
{
  int pid;
  int tid;
  int64_t time;
  uint64_t id;
  bool in_kernel;
  const uint64_t *callchain; /* Innermost first, with PERF_CONTEXT_ marks.  */
  size_t callchain_count;
  bool has_registers;
  uintptr_t registers[PERF_REGISTER_COUNT]; /* By DWARF number.  */
  const uint8_t *stack;                     /* From the stack pointer on.  */
  size_t stack_size;
  bool stack_is_short; /* The copy ended at a page that was not there.  */
};

/* Decode RECORD.  TYPE is the event's sample_type, and may have
   PERF_SAMPLE_TID, _TIME, _ID, _CALLCHAIN, _REGS_USER and _STACK_USER.  */
static inline bool
perf_sample_read (const struct perf_event_header *record, uint64_t type,
                  struct perf_sample *sample)
{
  struct cursor in = cursor_over (record, record->size);
  cursor_bytes (&in, sizeof *record);
  sample->in_kernel = (record->misc & PERF_RECORD_MISC_CPUMODE_MASK)
                      == PERF_RECORD_MISC_KERNEL;
  sample->pid = type & PERF_SAMPLE_TID ? (int)cursor_u32 (&in) : 0;
  sample->tid = type & PERF_SAMPLE_TID ? (int)cursor_u32 (&in) : 0;
  sample->time = type & PERF_SAMPLE_TIME ? (int64_t)cursor_u64 (&in) : 0;
  sample->id = type & PERF_SAMPLE_ID ? cursor_u64 (&in) : 0;
  sample->callchain_count
      = type & PERF_SAMPLE_CALLCHAIN ? cursor_u64 (&in) : 0;
  sample->callchain
      = (const void *)cursor_bytes (&in, sample->callchain_count * 8);

  uint64_t abi = type & PERF_SAMPLE_REGS_USER ? cursor_u64 (&in) : 0;
  sample->has_registers = abi == PERF_SAMPLE_REGS_ABI_64;
  for (unsigned i = 0; abi && i < PERF_REGISTER_COUNT; i++)
    sample->registers[perf_register_number (i)] = cursor_u64 (&in);

  uint64_t room = type & PERF_SAMPLE_STACK_USER ? cursor_u64 (&in) : 0;
  sample->stack = cursor_bytes (&in, room);
  sample->stack_size = room ? cursor_u64 (&in) : 0;
  sample->stack_is_short = sample->stack_size < room;
  return !in.failed && sample->stack_size <= room;
}

#endif

/* What a runtime has logged about the code that it generates, in a perf map or
   a jitdump file.  Times are nanoseconds on CLOCK_MONOTONIC.  The caller keeps
   other threads out; this may run in a signal handler.  */

#ifndef LIBMCOUNT_RUNTIMES_JIT_LOG_H
#define LIBMCOUNT_RUNTIMES_JIT_LOG_H

#include "gmon/cursor.h"

enum
{
  MAX_JIT_NAME = 1023, /* Longer names are cut.  */
  JIT_PIECE_SIZE = 64 << 10,
  CODE_KEPT = 32,
  JIT_BUCKETS = 1 << 16
};

/* An array that grows.  Zeroed, it is empty.  */
struct pool
{
  void *items;
  size_t size; /* In bytes.  */
  size_t room;
};

/* SIZE more zeroed bytes at the end of POOL, which may move; or NULL.  */
void *pool_add (struct pool *pool, size_t size);
void pool_free (struct pool *pool);

struct period
{
  int64_t first;
  int64_t last;
};

/* Entries are numbered from 1, in the order of the log.  */
struct jit_entry
{
  uint64_t start;
  uint32_t size;
  uint32_t name;        /* An offset in the log's NAMES.  */
  struct period logged; /* It was written at some time in this.  */
  /* For the log's user: its place in the profile, and how its code began.  */
  uint64_t place;
  uint8_t code[CODE_KEPT];
};

/* Zeroed, it is empty.  */
struct jit_log
{
  struct pool entries;
  struct pool names;
  struct pool links;
  bool is_full;
  bool is_in_long_line;
  bool has_own_clock;  /* The jitdump's times mean nothing here.  */
  int64_t newest_time; /* Of a jitdump's last record, or 0.  */
  uint32_t buckets[JIT_BUCKETS + 1];
};

/* Each of these reads what is whole of the BYTES at OFFSET of a file, which
   were written DURING that period, and returns how far on the rest begins.
   For a jitdump that may be past BYTES.  They are JIT_PIECE_SIZE long unless
   the file ends.  */
uint64_t jit_log_read_map (struct jit_log *log, struct cursor bytes,
                           uint64_t offset, struct period during);
uint64_t jit_log_read_dump (struct jit_log *log, struct cursor bytes,
                            uint64_t offset, struct period during);

/* The number of the last entry before BEFORE that covers ADDRESS, or 0.  */
uint32_t jit_log_find (const struct jit_log *log, uint64_t address,
                       uint32_t before);

static inline struct jit_entry *
jit_log_entry (const struct jit_log *log, uint32_t number)
{
  return (struct jit_entry *)log->entries.items + (number - 1);
}

static inline const char *
jit_log_name (const struct jit_log *log, uint32_t number)
{
  return (const char *)log->names.items + jit_log_entry (log, number)->name;
}

void jit_log_free (struct jit_log *log);

#endif

#include "libmcount/runtimes/jit_log.h"

#include "libmcount/base/kernel.h"
#include "libmcount/base/pages.h"

enum
{
  FIRST_ROOM = 64 << 10,
  MAX_ROOM = 256 << 20,
  /* An entry is listed in the bucket of each granule that it touches; if those
     are too many, in the last bucket.  */
  GRANULE = 1024,
  MAX_GRANULES = 256,
  LARGE = JIT_BUCKETS,

  DUMP_MAGIC = 0x4a695444,
  DUMP_HEADER_SIZE = 40,
  DUMP_HAS_OWN_CLOCK = 1,
  RECORD_HEAD_SIZE = 16,
  RECORD_LOAD = 0,
  RECORD_MOVE = 1
};

void
pool_free (struct pool *pool)
{
  if (pool->items)
    SYSCALL (munmap, pool->items, pool->room);
  *pool = (struct pool){ 0 };
}

void *
pool_add (struct pool *pool, size_t size)
{
  if (size > pool->room - pool->size)
    {
      struct pool larger
          = { .size = pool->size,
              .room = pool->room ? 2 * pool->room : FIRST_ROOM };
      if (larger.room > MAX_ROOM || !(larger.items = pages_map (larger.room)))
        return NULL;
      if (pool->size)
        __builtin_memcpy (larger.items, pool->items, pool->size);
      pool_free (pool);
      *pool = larger;
    }
  pool->size += size;
  return (char *)pool->items + pool->size - size;
}

/* Links are numbered from 1 too.  */
struct link
{
  uint32_t entry;
  uint32_t next;
};

static void
add_link (struct jit_log *log, size_t bucket)
{
  struct link *link = pool_add (&log->links, sizeof *link);
  log->is_full |= !link;
  if (!link)
    return;
  *link = (struct link){ log->entries.size / sizeof (struct jit_entry),
                         log->buckets[bucket] };
  log->buckets[bucket] = log->links.size / sizeof *link;
}

static void
add_entry (struct jit_log *log, uint64_t start, uint64_t size, uint32_t name,
           struct period logged)
{
  if (!size || size > UINT32_MAX || start + size < start || log->is_full)
    return;
  struct jit_entry *entry = pool_add (&log->entries, sizeof *entry);
  log->is_full = !entry;
  if (!entry)
    return;
  *entry = (struct jit_entry){ start, size, name, logged, 0, { 0 } };
  uint64_t first = start / GRANULE, last = (start + size - 1) / GRANULE;
  if (last - first >= MAX_GRANULES)
    add_link (log, LARGE);
  else
    for (; first <= last; first++)
      add_link (log, first % JIT_BUCKETS);
}

/* Return the offset of a copy of NAME.  */
static uint32_t
add_name (struct jit_log *log, struct cursor name)
{
  size_t size = cursor_left (&name);
  if (size > MAX_JIT_NAME)
    for (size = MAX_JIT_NAME; size && (name.at[size] & 0xc0) == 0x80;)
      size--; /* Keep its last character whole.  */
  uint32_t offset = log->names.size;
  char *copy = pool_add (&log->names, size + 1);
  log->is_full |= !copy;
  if (copy && size)
    __builtin_memcpy (copy, name.at, size);
  return offset;
}

static uint32_t
find_in (const struct jit_log *log, size_t bucket, uint64_t address,
         uint32_t before)
{
  const struct link *links = log->links.items;
  for (uint32_t at = log->buckets[bucket]; at; at = links[at - 1].next)
    {
      uint32_t number = links[at - 1].entry;
      const struct jit_entry *entry = jit_log_entry (log, number);
      if (number < before && address - entry->start < entry->size)
        return number;
    }
  return 0;
}

uint32_t
jit_log_find (const struct jit_log *log, uint64_t address, uint32_t before)
{
  uint32_t small
      = find_in (log, address / GRANULE % JIT_BUCKETS, address, before);
  uint32_t large = find_in (log, LARGE, address, before);
  return small > large ? small : large;
}

/* Step over what comes before the next STOP, and return it.  */
static struct cursor
read_until (struct cursor *in, uint8_t stop)
{
  size_t size = 0;
  while (size < cursor_left (in) && in->at[size] != stop)
    size++;
  return cursor_part (in, size);
}

static bool
skip_blanks (struct cursor *in)
{
  const uint8_t *start = in->at;
  while (cursor_left (in) && (*in->at == ' ' || *in->at == '\t'))
    in->at++;
  return in->at != start;
}

/* A hexadecimal number, and the blanks after it.  */
static uint64_t
read_field (struct cursor *in)
{
  uint64_t value = 0;
  if (cursor_left (in) > 2 && in->at[0] == '0' && (in->at[1] | 0x20) == 'x')
    in->at += 2;
  while (!in->failed && !skip_blanks (in))
    {
      unsigned byte = cursor_u8 (in), letter = (byte | 0x20) - 'a';
      if ((byte - '0' > 9 && letter > 5) || value >> 60)
        cursor_fail (in);
      value = value << 4 | (byte - '0' > 9 ? letter + 10 : byte - '0');
    }
  return value;
}

/* START SIZE NAME.  */
static void
read_line (struct jit_log *log, struct cursor line, struct period during)
{
  if (cursor_left (&line) && line.end[-1] == '\r')
    line.end--;
  skip_blanks (&line);
  uint64_t start = read_field (&line);
  uint64_t size = read_field (&line);
  if (cursor_left (&line))
    add_entry (log, start, size, add_name (log, line), during);
}

uint64_t
jit_log_read_map (struct jit_log *log, struct cursor bytes, uint64_t offset,
                  struct period during)
{
  struct cursor in = bytes, mark = bytes;
  if (!offset && cursor_uint (&mark, 3) == 0xbfbbef) /* A byte order mark.  */
    in = mark;
  for (;;)
    {
      struct cursor line = read_until (&in, '\n');
      bool is_whole = cursor_u8 (&in);
      if (!is_whole && cursor_left (&line) < JIT_PIECE_SIZE)
        return line.at - bytes.at;
      if (!log->is_in_long_line)
        read_line (log, line, during);
      log->is_in_long_line = !is_whole;
    }
}

/* Take in what BODY has of a record of KIND; false if that is too little.  */
static bool
read_record (struct jit_log *log, uint32_t kind, struct cursor body,
             struct period logged)
{
  if (kind != RECORD_LOAD && kind != RECORD_MOVE)
    return true;
  cursor_bytes (&body, 16); /* The process, the thread and the mapping.  */
  uint64_t from = kind == RECORD_MOVE ? cursor_u64 (&body) : 0;
  uint64_t start = cursor_u64 (&body);
  uint64_t size = cursor_u64 (&body);
  cursor_u64 (&body); /* Its number.  */
  if (kind == RECORD_MOVE)
    {
      uint32_t old = body.failed ? 0 : jit_log_find (log, from, UINT32_MAX);
      if (old)
        add_entry (log, start, size, jit_log_entry (log, old)->name, logged);
      return !body.failed;
    }
  struct cursor name = read_until (&body, 0);
  if (!cursor_left (&body) && cursor_left (&name) <= MAX_JIT_NAME)
    return false;
  add_entry (log, start, size, add_name (log, name), logged);
  return true;
}

/* Return where the first record lies, or 0.  */
static uint64_t
read_header (struct jit_log *log, struct cursor in)
{
  uint32_t magic = cursor_u32 (&in);
  cursor_u32 (&in); /* The version.  */
  uint32_t size = cursor_u32 (&in);
  cursor_bytes (&in, 20); /* The CPU, the process and a time.  */
  log->has_own_clock = cursor_u64 (&in) & DUMP_HAS_OWN_CLOCK;
  return magic == DUMP_MAGIC && size >= DUMP_HEADER_SIZE && !in.failed ? size
                                                                       : 0;
}

uint64_t
jit_log_read_dump (struct jit_log *log, struct cursor bytes, uint64_t offset,
                   struct period during)
{
  uint64_t done = offset ? 0 : read_header (log, bytes);
  while (offset + done)
    {
      struct cursor in = bytes;
      cursor_bytes (&in, done);
      uint32_t kind = cursor_u32 (&in), size = cursor_u32 (&in);
      int64_t time = (int64_t)cursor_u64 (&in);
      if (in.failed || size < RECORD_HEAD_SIZE)
        break;
      bool is_whole = size - RECORD_HEAD_SIZE <= cursor_left (&in);
      bool is_timed = !log->has_own_clock && time > 0 && time <= during.last;
      if (is_whole)
        in = cursor_part (&in, size - RECORD_HEAD_SIZE);
      if (!read_record (log, kind, in,
                        is_timed ? (struct period){ time, time } : during)
          && !is_whole)
        break;
      log->newest_time = is_timed ? time : log->newest_time;
      done += size;
    }
  return done;
}

void
jit_log_free (struct jit_log *log)
{
  pool_free (&log->entries);
  pool_free (&log->names);
  pool_free (&log->links);
}

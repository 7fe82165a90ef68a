#include "gmon/read.h"

#include "gmon/cursor.h"
#include "gmon/life.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum
{
  WINDOW_SIZE = 64 << 10,
  MAX_ITEM_SIZE = 16 << 20, /* Above the kernel's limit on a command line.  */
  MAX_PATH_SIZE = 8192,
  MAX_ENTRY_SIZE = 4096
};

static bool
give_up (struct gmon_reader *reader, enum gmon_trouble trouble)
{
  if (!reader->trouble)
    {
      reader->trouble = trouble;
      reader->error_number = errno;
    }
  return false;
}

bool
gmon_damaged (struct gmon_reader *reader, uint64_t offset, const char *damage)
{
  reader->damage = damage;
  reader->damage_offset = offset;
  return give_up (reader, GMON_DAMAGED);
}

/* Move the window to the SIZE bytes at OFFSET, and some that follow.  */
static bool
move_window (struct gmon_reader *reader, uint64_t offset, size_t size)
{
  size_t wanted = size > WINDOW_SIZE ? size : WINDOW_SIZE;
  if (wanted > reader->header.used - offset)
    wanted = (size_t)(reader->header.used - offset);
  char *window = realloc (reader->window, wanted);
  if (!window)
    return give_up (reader, GMON_UNREADABLE);
  reader->window = window;
  reader->window_offset = offset;
  for (reader->window_size = 0; reader->window_size < size;)
    {
      size_t done = reader->window_size;
      ssize_t got = pread (reader->fd, window + done, wanted - done,
                           (off_t)(offset + done));
      if (got <= 0)
        return give_up (reader, got ? GMON_UNREADABLE : GMON_CUT_OFF);
      reader->window_size += (size_t)got;
    }
  return true;
}

/* The SIZE bytes at OFFSET, which lie below USED; NULL on trouble.  Offsets
   never go back.  */
static char *
bytes_at (struct gmon_reader *reader, uint64_t offset, size_t size)
{
  if (offset + size > reader->window_offset + reader->window_size
      && !move_window (reader, offset, size))
    return NULL;
  return reader->window + (offset - reader->window_offset);
}

static bool
is_locked (int fd, struct flock lock)
{
  return fcntl (fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static bool
writer_is_alive (int fd)
{
  struct stat status;
  if (is_locked (fd, (struct flock){ .l_type = F_RDLCK }))
    return true;
  int other = open (GMON_LIFE_FILE, O_RDONLY | O_CLOEXEC);
  if (other < 0)
    return false;
  bool is_alive = fstat (fd, &status) == 0
                  && is_locked (other, gmon_life_lock (F_WRLCK, status.st_dev,
                                                       status.st_ino));
  close (other);
  return is_alive;
}

static bool
check_header (struct gmon_reader *reader)
{
  const struct gmon_header *header = &reader->header;
  if (header->first < sizeof *header || header->first > header->used
      || (header->first | header->used) % GMON_UNIT
      || header->used / GMON_UNIT > UINT32_MAX)
    return gmon_damaged (reader, 0, "the header's offsets make no sense");
  if (reader->file_size < header->used || reader->file_size < header->length)
    return give_up (reader, GMON_CUT_OFF);
  return true;
}

bool
gmon_reader_open (struct gmon_reader *reader, int fd)
{
  /* The lock comes first: a writer that is gone by then changes nothing.  */
  *reader = (struct gmon_reader){ .fd = fd, .is_live = writer_is_alive (fd) };
  char bytes[sizeof reader->header] = "";
  struct stat status;
  ssize_t got = pread (fd, bytes, sizeof bytes, 0);
  if (got < 0 || fstat (fd, &status))
    return give_up (reader, GMON_UNREADABLE);
  reader->file_size = (uint64_t)status.st_size;
  gmon_convert (&reader->header, bytes, &gmon_header_layout);
  reader->next_record = reader->header.first;
  if (memcmp (bytes, GMON_COOKIE, sizeof reader->header.cookie) != 0
      || reader->header.version < GMON_FORMAT_VERSION)
    return give_up (reader, GMON_FOREIGN);
  if (reader->header.version > GMON_FORMAT_VERSION)
    return give_up (reader, GMON_TOO_NEW);
  if ((size_t)got < sizeof bytes)
    return give_up (reader, GMON_CUT_OFF);
  return check_header (reader);
}

void
gmon_reader_close (struct gmon_reader *reader)
{
  close (reader->fd);
  free (reader->window);
}

static bool
tail_has_strings (const struct gmon_item *item, uint64_t count)
{
  struct cursor in = cursor_over (item->tail, item->tail_size);
  for (uint64_t i = 0; i < count && !in.failed; i++)
    cursor_string (&in);
  return !in.failed;
}

static bool
item_makes_sense (const struct gmon_item *item)
{
  switch (item->record.type)
    {
    case GMON_PROCESS:
      return item->process.clock <= GMON_CLOCK_WALL
             && tail_has_strings (item, item->process.argument_count + 1ULL);
    case GMON_OBJECT:
      return item->object.build_id_size <= GMON_BUILD_ID_MAX
             && item->tail_size <= MAX_PATH_SIZE;
    case GMON_COVERAGE:
      return item->coverage.extent_count <= item->tail_size / 8
             && item->coverage.counted <= item->coverage.functions;
    case GMON_SITES:
      return item->sites.count <= item->tail_size / 8;
    case GMON_COUNTERS:
      return item->counters.padding + 8ULL * item->counters.count
             <= item->tail_size;
    case GMON_IMAGE:
      return item->image.size <= item->tail_size;
    default:
      return true;
    }
}

static bool
read_item (struct gmon_reader *reader, uint64_t offset, struct gmon_item *item)
{
  const struct gmon_layout *layout = gmon_layout_of (item->record.type);
  struct gmon_record record = item->record;
  if (record.size < layout->size || record.size > MAX_ITEM_SIZE)
    return gmon_damaged (reader, offset, "a record has an impossible size");
  char *bytes = bytes_at (reader, offset, record.size);
  if (!bytes)
    return false;
  gmon_convert (&item->record, bytes, layout);
  item->record = record; /* The bytes may have been read anew.  */
  item->tail = bytes + layout->size;
  item->tail_size = record.size - layout->size;
  return (tail_has_strings (item, layout->strings) && item_makes_sense (item))
         || gmon_damaged (reader, offset, "a record's fields make no sense");
}

static bool
read_table (struct gmon_reader *reader, uint64_t offset,
            struct gmon_record record)
{
  struct gmon_table *table = &reader->table;
  if (record.size < sizeof *table)
    return gmon_damaged (reader, offset, "a table has an impossible size");
  const char *bytes = bytes_at (reader, offset, sizeof *table);
  if (!bytes)
    return false;
  gmon_convert (table, bytes, &gmon_table_layout);
  table->record = record;
  const struct gmon_layout *layout = gmon_layout_of (record.type);
  if (table->entry_size < (layout->least_size ?: layout->size)
      || table->entry_size > MAX_ENTRY_SIZE || table->entry_size % GMON_UNIT)
    return gmon_damaged (reader, offset, "entries have an impossible size");
  reader->next_entry = offset + sizeof *table;
  return true;
}

bool
gmon_read_record (struct gmon_reader *reader, struct gmon_item *item)
{
  while (!reader->trouble && reader->next_record < reader->header.used)
    {
      uint64_t offset = reader->next_record;
      const char *bytes = bytes_at (reader, offset, GMON_UNIT);
      if (!bytes)
        return false;
      struct cursor in = cursor_over (bytes, GMON_UNIT);
      struct gmon_record record;
      record.size = cursor_u32 (&in);
      record.type = cursor_u32 (&in);
      if (!record.size || record.size % GMON_UNIT
          || record.size > reader->header.used - offset)
        return gmon_damaged (reader, offset,
                             "a record has an impossible size");
      reader->next_entry = reader->next_record = offset + record.size;

      const struct gmon_layout *layout = gmon_layout_of (record.type);
      *item = (struct gmon_item){ .ref = (gmon_ref)(offset / GMON_UNIT),
                                  .record = record };
      if (layout)
        return layout->is_table ? read_table (reader, offset, record)
                                : read_item (reader, offset, item);
    }
  return false;
}

bool
gmon_read_entry (struct gmon_reader *reader, struct gmon_entry *entry)
{
  const struct gmon_table *table = &reader->table;
  const struct gmon_layout *layout = gmon_layout_of (table->record.type);
  while (layout
         && reader->next_entry + table->entry_size <= reader->next_record)
    {
      size_t size = MIN (table->entry_size, layout->size);
      const char *found = bytes_at (reader, reader->next_entry, size);
      if (!found)
        return false;
      char bytes[sizeof *entry] = "";
      memcpy (bytes, found, size);
      *entry = (struct gmon_entry){
        .ref = (gmon_ref)(reader->next_entry / GMON_UNIT),
        .object = table->object,
      };
      gmon_convert (&entry->key, bytes, layout);
      reader->next_entry += table->entry_size;
      if (entry->key)
        return true;
    }
  return false;
}

#include "libmcount/store/store.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/text.h"

struct store own_store;

long
store_open (struct store *store, int fd, uint64_t max_size,
            store_complaint *complain)
{
  size_t offset = 0;
  long error = file_open (&store->file, fd, max_size);
  if (!error)
    error = file_make_room (&store->file, NULL, &offset, RECORD_ALIGNMENT);
  if (error)
    return error;
  store->header = file_at (&store->file, 0);
  store->complain = complain;
  store->used = RECORD_ALIGNMENT;
  *store->header = (struct gmon_header){ GMON_COOKIE, GMON_FORMAT_VERSION,
                                         store->used, store->used, 0 };
  store->has_room = true;
  return 0;
}

void
store_abandon (struct store *store)
{
  /* A signal handler may have forked in the middle of a hook.  */
  file_close (&store->file, store->file.populated);
  memset (store, 0, sizeof *store);
}

static void
reserve (struct store *store, bool is_mapped)
{
  lock_take (&store->lock);
  if (store->has_room)
    {
      store->is_reserved = true;
      file_lengthen (&store->file, store->path);
      if (is_mapped)
        file_map_rest (&store->file);
    }
  lock_release (&store->lock);
}

void
store_reserve (struct store *store)
{
  reserve (store, false);
}

void
store_reserve_mapped (struct store *store)
{
  reserve (store, true);
}

uint64_t
store_room (const struct store *store)
{
  int64_t size = store->is_reserved ? store->file.length
                                    : file_largest_size (&store->file);
  return greater (size - (int64_t)LOAD (store->used), 0);
}

bool
store_has_room (const struct store *store)
{
  return LOAD (store->has_room);
}

static const char *
why_no_larger (long error)
{
  switch (error)
    {
    case FILE_AT_MAX_SIZE:
      return "it has reached its maximum size (GMON_MAX_SIZE)";
    case FILE_AT_MEMORY_SHARE:
      return "it has its share of the address space limit";
    case FILE_WAS_CUT:
      return "it was cut short by another program";
    case -EFBIG:
      return "it has reached the file size limit";
    default:
      return error_text (error);
    }
}

/* Nobody misses what a deleted file lacks.  */
static void
stop_growing (struct store *store, long error)
{
  if (EXCHANGE (store->has_room, false) && store->path
      && error != FILE_WAS_DELETED)
    store->complain (store, WORDS (store->path,
                                   " cannot grow: ", why_no_larger (error),
                                   "; new arcs and stacks are dropped"));
}

/* Make a record of what lies between the last one and END.  */
static struct gmon_record *
take_up_to (struct store *store, size_t end)
{
  struct gmon_record *record = file_at (&store->file, store->used);
  record->size = end - store->used;
  STORE (store->used, end);
  STORE (store->header->used, end);
  return record;
}

static struct gmon_record *
append (struct store *store, size_t size)
{
  size_t offset = store->used;
  long error = file_make_room (&store->file, store->path, &offset, size);
  if (error)
    {
      stop_growing (store, error);
      return NULL;
    }
  /* The rest of a piece is filled with a record that is never published.  */
  if (offset > store->used)
    take_up_to (store, offset);
  return take_up_to (store, offset + size);
}

void *
store_add (struct store *store, size_t size)
{
  lock_take (&store->lock);
  void *record = store->has_room
                     ? append (store, round_up (size, RECORD_ALIGNMENT))
                     : NULL;
  lock_release (&store->lock);
  return record;
}

gmon_ref
store_ref (const struct store *store, const void *place)
{
  const struct piece *piece = file_piece_of (&store->file, place);
  return piece ? (piece->offset + ((const char *)place - piece->start))
                     / GMON_UNIT
               : 0;
}

gmon_ref
store_publish (struct store *store, struct gmon_record *record,
               enum gmon_type type)
{
  STORE (record->type, type);
  return store_ref (store, record);
}

void *
store_put (struct store *store, enum gmon_type type, const void *model,
           size_t size, const void *tail, size_t tail_size)
{
  struct gmon_record *record = store_add (store, size + tail_size);
  if (!record)
    return NULL;
  memcpy (record + 1, (const struct gmon_record *)model + 1,
          size - sizeof *record);
  memcpy ((char *)record + size, tail, tail_size);
  STORE (record->type, type);
  return record;
}

void
store_label (struct store *store, enum gmon_label_kind kind, gmon_ref subject,
             const char *text)
{
  struct gmon_label label = { .kind = kind, .subject = subject };
  store_put (store, GMON_LABEL, &label, sizeof label, text, strlen (text) + 1);
}

bool
store_add_process (struct store *store, const struct gmon_process *model,
                   const char *host, const char *command, size_t size)
{
  size_t host_size = strlen (host) + 1;
  struct gmon_process *record
      = store_add (store, sizeof *record + host_size + size);
  if (!record)
    return false;
  memcpy (&record->record + 1, &model->record + 1,
          sizeof *model - sizeof model->record);
  memcpy (record + 1, host, host_size);
  memcpy ((char *)(record + 1) + host_size, command, size);
  STORE (record->record.type, GMON_PROCESS);
  store->process = record;
  store->began = clock_now (CLOCK_BOOTTIME);
  struct gmon_switch position = { 0 };
  store->position
      = store_put (store, GMON_SWITCH, &position, sizeof position, "", 0);
  return true;
}

void
store_finish (struct store *store)
{
  lock_take (&store->lock);
  if (store->header)
    {
      file_shorten (&store->file, store->path);
      /* A hole that had to stay may be cut off later, and nothing is lost.  */
      STORE (store->header->length,
             lesser (store->file.length,
                     round_up (store->file.populated, LENGTH_STEP)));
    }
  lock_release (&store->lock);
}

void
store_resume (struct store *store)
{
  if (store->header)
    STORE (store->header->length, 0);
  if (store->is_reserved)
    store_reserve (store);
}

bool
store_survive_fault (struct store *store, const void *address)
{
  if (!file_piece_of (&store->file, address) || !file_blank_out (&store->file))
    return false;
  const char *path = EXCHANGE (store->path, NULL);
  STORE (store->has_room, false);
  if (path)
    store->complain (
        store,
        WORDS (path, " was cut short by another program or its disk failed;"
                     " recording has ended"));
  return true;
}

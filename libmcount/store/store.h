/* A store is one profile being written: a mapped file to which records are
   added.  Everything in this folder may run in a signal handler; the module's
   callers have signals blocked.  */

#ifndef LIBMCOUNT_STORE_STORE_H
#define LIBMCOUNT_STORE_STORE_H

#include "gmon/format.h"
#include "libmcount/base/lock.h"
#include "libmcount/store/file.h"

enum
{
  /* No two threads' counters share a cache line.  */
  RECORD_ALIGNMENT = 64,
  SHARED_THREAD_NAMES = 256
};

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

struct store;

/* Tells the user that the store has stopped growing.  WORDS end with NULL.  */
typedef void store_complaint (struct store *store, const char *const *words);

/* A zeroed store has no file and takes no records.  */
struct store
{
  struct lock lock;
  struct gmon_header *header; /* The file's start, or NULL.  */
  struct gmon_process *process;
  struct gmon_note *spare_note;
  /* The file's name, once it has one.  The owner sets it and keeps it.  */
  const char *path;
  store_complaint *complain;
  size_t used;
  bool has_room;
  bool is_reserved;   /* store_reserve has been called.  */
  int64_t began;      /* The process's start_ns, on CLOCK_BOOTTIME.  */
  int64_t charged_ns; /* The sum of all calls to charge.  */
  struct thread_records
  {
    struct lock lock;
    unsigned separate_count;
    unsigned shared_count;
    struct gmon_thread *shared[SHARED_THREAD_NAMES + 1];
  } threads;
  /* These belong to switch.c, timeline.c and names.c.  */
  struct gmon_switch *position;
  uint64_t obeyed;
  struct timeline *timeline;
  struct name_table *names;
  struct mapped_file file;
};

/* The module's profile of the process that it runs in.  */
extern struct store own_store;

/* Map the empty file FD, for at most MAX_SIZE bytes.  Return 0 or an error. */
long store_open (struct store *store, int fd, uint64_t max_size,
                 store_complaint *complain);

/* Let go of the file, which may be the parent's.  Pointers into it stay
   harmless.  */
void store_abandon (struct store *store);

/* The process is about to give up the right to make its file longer, so make
   it as long as it may become.  The second also maps all of it.  */
void store_reserve (struct store *store);
void store_reserve_mapped (struct store *store);

/* How many more bytes of records the present limits allow.  */
uint64_t store_room (const struct store *store);

/* Whether records can still be added.  */
bool store_has_room (const struct store *store);

/* A zeroed record of at least SIZE bytes, or NULL.  Readers skip it until it
   is published.  */
void *store_add (struct store *store, size_t size);
gmon_ref store_publish (struct store *store, struct gmon_record *record,
                        enum gmon_type type);

/* Publish a copy of the record MODEL, with TAIL after it; return it or NULL.
   MODEL's first member need not be set.  */
void *store_put (struct store *store, enum gmon_type type, const void *model,
                 size_t size, const void *tail, size_t tail_size);

/* Say what SUBJECT, a record or 0 for the process, is also called.  */
void store_label (struct store *store, enum gmon_label_kind kind,
                  gmon_ref subject, const char *text);

/* The reference to a record or an entry; 0 for NULL.  */
gmon_ref store_ref (const struct store *store, const void *place);

/* Add the first record, and the switch that follows it.  COMMAND holds SIZE
   bytes of zero-terminated words.  */
bool store_add_process (struct store *store, const struct gmon_process *model,
                        const char *host, const char *command, size_t size);

/* Mark the file as finished and give back what was reserved, when the process
   is about to end; and undo that if it does not.  Records can still be
   added.  */
void store_finish (struct store *store);
void store_resume (struct store *store);

/* Handle a fault at ADDRESS, if it is in the file, by giving the file up.  */
bool store_survive_fault (struct store *store, const void *address);

#endif

/* A store is one profile being written: a sparse file, mapped shared, to which
   records are added.  No descriptor stays open.  Everything in this folder may
   run in a signal handler; the module's callers have signals blocked.  */

#ifndef LIBMCOUNT_STORE_STORE_H
#define LIBMCOUNT_STORE_STORE_H

#include "gmon/format.h"
#include "libmcount/base/lock.h"

#include <stddef.h>
#include <sys/types.h>

enum
{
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
  size_t mapped;
  size_t length; /* Of the file.  */
  size_t reserved;
  size_t used;
  bool has_room;
  const char *why_no_larger;
  dev_t device;
  ino_t inode;
  int64_t charged_ns; /* The sum of all calls to charge.  */
  struct thread_records
  {
    struct lock lock;
    unsigned separate_count;
    unsigned shared_count;
    struct gmon_thread *shared[SHARED_THREAD_NAMES + 1];
  } threads;
};

/* The module's profile of the process that it runs in.  */
extern struct store own_store;

/* Map the empty file FD, for at most MAX_SIZE bytes.  Return 0 or an error. */
long store_open (struct store *store, int fd, uint64_t max_size,
                 store_complaint *complain);

/* Let go of the file, which may be the parent's.  Pointers into it stay
   harmless.  */
void store_abandon (struct store *store);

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

/* The reference to a record or an entry; 0 for NULL.  */
gmon_ref store_ref (const struct store *store, const void *place);

/* Add the first record.  COMMAND holds its zero-terminated words.  */
bool store_add_process (struct store *store, const struct gmon_process *model,
                        const char *host, const char *command, size_t size);

/* Cut the file down to what it holds, when the process is about to end, and
   undo that if it does not.  */
void store_finish (struct store *store);
void store_resume (struct store *store);

/* Handle a fault at ADDRESS, if it is in the file, by giving the file up.  */
bool store_survive_fault (struct store *store, const void *address);

#endif

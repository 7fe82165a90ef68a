/* Charging time to a thread and a stack.  The WRITER is that of whoever does
   the charging, which need not be the thread that is charged.  */

#ifndef LIBMCOUNT_STORE_SAMPLES_H
#define LIBMCOUNT_STORE_SAMPLES_H

#include "libmcount/store/writer.h"

/* A stack in the profile.  */
struct place
{
  _Alignas(8) gmon_ref frame; /* 0 if the file had no room.  */
  uint32_t walk_end;
};

/* Zeroed for each new thread.  */
struct account
{
  struct gmon_thread *record;
  struct place last; /* Where it was last seen.  */
};

/* Name the thread, which must be done before it is first charged.  What was
   charged under another name stays there.  */
void account_name (struct store *store, struct account *account, int tid,
                   const char name[GMON_THREAD_NAME_SIZE]);

/* The account of the threads that have none of their own.  */
struct account other_threads_account (struct store *store);

/* The reference to FRAME, which is LEVEL frames from its stack's root; 0 if
   there is no room.  *IS_NEW says whether this call added it.  */
gmon_ref intern_frame (struct writer *writer, size_t level,
                       struct gmon_frame frame, bool *is_new);

/* Record the bounds of a function, once.  */
void intern_extent (struct writer *writer, struct gmon_extent extent);

struct place unsampled_place (struct writer *writer);

/* Where the thread was last seen, or the unsampled place.  */
struct place last_place (struct writer *writer, const struct account *account);

struct charge
{
  struct place place;
  enum gmon_activity activity;
  uint32_t cause; /* These two are as in struct gmon_sample.  */
  uint32_t system_call;
  uint64_t samples; /* Not 0 if the thread was just seen at PLACE.  */
  int64_t ns;
  int64_t at; /* When those ended, on CLOCK_BOOTTIME; 0 for now.  */
};

/* Add to the totals, and to the timeline if there is one.  Return the entry,
   or 0 if there is no room.  */
gmon_ref charge_time (struct writer *writer, struct account *account,
                      struct charge charge);

#endif

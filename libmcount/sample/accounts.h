/* Charging time to a thread and a stack.  TABLES are those of whoever does the
   charging: the thread itself or the observer.  Signals are blocked.  */

#ifndef LIBMCOUNT_ACCOUNTS_H
#define LIBMCOUNT_ACCOUNTS_H

#include "libmcount/store/writer.h"
#include "unwind/unwind.h"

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

/* Name the thread, which must be done before it is first charged.  */
void account_name (struct account *account, int tid,
                   const char name[GMON_THREAD_NAME_SIZE]);

/* A thread that IS_BLOCKED in the runtime is waiting on the program's behalf,
   unless the stack shows nothing of the program.  */
struct place record_stack (struct tables *tables, const struct stack *stack,
                           bool is_blocked);
struct place unsampled_place (struct tables *tables);

/* Where the thread was last seen, or the unsampled place.  */
struct place last_place (struct tables *tables, const struct account *account);

/* Charge NS to PLACE; IS_SAMPLE says that the thread was just seen there.  */
void charge (struct tables *tables, struct account *account,
             struct place place, enum gmon_activity activity, int64_t ns,
             bool is_sample);

void accounts_start_file (void);

/* Charge what the process's CPU clock shows beyond all charges: the ends of
   threads, and threads that were never seen.  */
void accounts_close (struct tables *tables);

#endif

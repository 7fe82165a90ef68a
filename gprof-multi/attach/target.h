/* A target is one program image in one recorded process, and has a profile of
   its own.  A task is one of its threads.  Times of day are on
   CLOCK_BOOTTIME.  */

#ifndef GPROF_MULTI_ATTACH_TARGET_H
#define GPROF_MULTI_ATTACH_TARGET_H

#include "gprof-multi/attach/generated.h"
#include "gprof-multi/attach/space.h"
#include "libmcount/state/run.h"

struct task
{
  struct task *next; /* In a chain of the recorder's table.  */
  struct target *target;
  int tid;
  char name[GMON_THREAD_NAME_SIZE];
  struct account account;
  bool has_events;
  bool is_gone; /* As /proc says, though no record has.  */
  /* For each ring, the one event whose samples count.  A thread that starts
     while the recorder attaches can inherit one and be given another.  */
  uint64_t *event_ids;

  /* These belong to clocks.c.  */
  int64_t explained; /* How much of its CPU time needs no more charges.  */
  int64_t reading;   /* Its CPU time as last read, or -1.  */
  int64_t surplus;   /* What its samples have claimed beyond that.  */
  uint64_t faults;
  uint64_t faults_round;
  bool has_faulted;

  /* These belong to waits.c.  */
  struct wait_watch
  {
    int times_fd;
    int doing_fd;
    int64_t looked;
    struct task_times times;
    int64_t owed;         /* Time that it was blocked, not yet charged.  */
    struct place resting; /* Where it is blocked; its frame is 0 otherwise.  */
    long system_call;
  } watch;
};

struct target
{
  struct run *run; /* All targets share it.  */
  int pid;
  int parent;
  int64_t began;
  VECTOR (struct task *) tasks;
  struct space space;
  struct generated *generated; /* NULL until a frame is in no object.  */
  char *command; /* Its words, each zero-terminated; NULL if not known.  */
  size_t command_size;
  uint64_t title_hash;
  unsigned titles;
  bool is_paused;
  bool was_paused;
  bool hides_waits; /* The user has been told so.  */

  /* These are for the whole process, as in struct task.  */
  int64_t explained;
  int64_t reading;

  /* The profile is made when there is something to put into it.  */
  bool has_tried_profile;
  char *path;
  char *aside; /* Where classic.c has moved it, or NULL.  */
  struct store store;
  struct writer writer;
};

struct target *target_new (struct run *shared, int pid, int parent,
                           int64_t began);

/* Make TARGET like the PARENT that has forked it.  */
void target_inherit (struct target *target, const struct target *parent);

void target_set_words (struct target *target, char *const *words);

/* Take the command line from the thread TID, unless it has run another
   program since it was called NAME.  NAME may be NULL.  */
void target_read_command (struct target *target, int tid, const char *name);

/* Note in the profile what ps shows for it, if that has changed.  */
void target_read_title (struct target *target);

/* The writer of its profile, which is made if it is missing.  NULL after a
   message, which only the first failure of a run gets.  */
struct writer *target_writer (struct target *target);

void target_set_paused (struct target *target, bool is_paused);

/* The place of time that has no stack.  */
#define NO_PLACE ((struct place){ 0, GMON_WALK_NOT_TAKEN })

/* Put the STACK that TASK had at TIME, or has now for 0, into its target's
   profile, which exists.  */
struct place task_record_stack (struct task *task, struct stack *stack,
                                int64_t time);

/* Charge TASK in its target's profile, unless that is paused.  */
void task_charge (struct task *task, struct charge charge);

/* Charge time that belongs to none of its tasks, to a thread called NAME.  */
void target_charge (struct target *target,
                    const char name[GMON_THREAD_NAME_SIZE],
                    struct charge charge);

/* Finish the profile with STATE, and free TARGET but not its tasks.  */
void target_end (struct target *target, enum gmon_state state);

#endif

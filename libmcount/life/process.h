/* The life of a profiled process: its start, its forks and its end.  */

#ifndef LIBMCOUNT_LIFE_PROCESS_H
#define LIBMCOUNT_LIFE_PROCESS_H

#include "libmcount/state/process.h"

/* Find out what an inherited sandbox forbids, before any other call.  */
void process_probe_sandbox (void);

/* Start recording, before any of the program's code runs.  False if there is
   no memory for it.  */
bool process_start (void);

/* Start a profile of its own in a forked child.  */
void process_start_child (void);

/* Call process_start_child if this is the child of a fork that no wrapper
   saw.  */
void process_check_fork (void);

/* False in a vfork child, which has its parent's memory, and after
   process_halt.  */
bool process_owns_memory (void);

/* The calling thread, set up if it is new; NULL if there is no memory.  */
struct thread *thread_self (void);

/* The calling thread is about to end.  */
void thread_end (void);

/* Settle the accounts before the process exits or execs.  Recording goes on,
   and process_resume undoes this if the exec fails.  */
void process_finish (enum gmon_state state);
void process_resume (void);

/* End all recording for good, while the process runs on.  */
void process_halt (void);

#endif

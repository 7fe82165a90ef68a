/* The life of a profiled process: its start, its forks and its end.  */

#ifndef LIBMCOUNT_LIFE_PROCESS_H
#define LIBMCOUNT_LIFE_PROCESS_H

#include "gmon/format.h"

#include <stdbool.h>

/* This process's record in the profile, or a stand-in where there is none.  */
extern struct gmon_process *process_record;

/* Changes whenever the process starts a new profile.  */
extern unsigned process_generation;

/* Start recording, before any of the program's code runs.  False if there is
   no memory for it.  */
bool process_start (void);

/* Start a profile of its own in a forked child.  */
void process_start_child (void);

/* Do that if this is a child of a fork that no wrapper saw.  */
void process_check_fork (void);

/* False in a vfork child, which has its parent's memory.  */
bool process_owns_memory (void);

/* Settle the accounts before the process exits or execs.  Recording goes on,
   and process_resume takes it back if the process does too.  */
void process_finish (enum gmon_state state);
void process_resume (void);

bool is_recording (void);
void set_recording (bool on);

#endif

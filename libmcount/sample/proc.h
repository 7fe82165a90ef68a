/* What /proc says about this process's threads.  Only the observer calls
   these, with its own descriptors.  */

#ifndef LIBMCOUNT_PROC_H
#define LIBMCOUNT_PROC_H

#include "gmon/format.h"

#include <stdbool.h>

/* The id that /proc has for the calling thread, which differs from its TID if
   /proc belongs to an outer PID namespace.  Any thread may call this.  */
int proc_own_id (int tid);

/* Open a file of thread TID, or of the process if TID is 0.  */
int proc_open (int tid, const char *name);

enum thread_doing
{
  DOING_UNKNOWN,
  DOING_RUNNING, /* Or waiting for a core.  */
  DOING_BLOCKED
};

/* Read a thread's "syscall" file.  *PC and *SP are set if it is blocked.  */
enum thread_doing proc_read_doing (int fd, uintptr_t *pc, uintptr_t *sp);

bool proc_read_name (int tid, char name[GMON_THREAD_NAME_SIZE]);

enum company
{
  COMPANY_UNKNOWN,
  COMPANY_ALIVE,
  COMPANY_GONE
};

/* What the process's "stat" file says of the other threads.  If they have all
   exited, the first did with *STATUS.  */
enum company proc_read_company (int fd, int *status);

#endif

/* What the kernel tells of another process.  Any of it can fail at any moment,
   since the process may end.  */

#ifndef GPROF_MULTI_ATTACH_PROCFS_H
#define GPROF_MULTI_ATTACH_PROCFS_H

#include "gmon/format.h"
#include "gprof-multi/support/memory.h"

#include <sys/types.h>

typedef VECTOR (int) id_list;

/* Add the threads of PID to IDS; or all processes, if PID is 0.  */
void procfs_list (int pid, id_list *ids);

/* Open a file of the thread TID; -1 on failure.  */
int procfs_open (int tid, const char *name);

/* Read at most SIZE - 1 bytes of it, add a zero, and return their number.  */
size_t procfs_read (int tid, const char *name, char *text, size_t size);

/* The process that a thread belongs to.  */
struct process_identity
{
  int pid;
  int inner_pid; /* In its own namespace.  */
  uid_t user;    /* The effective one.  */
};

bool procfs_identity (int tid, struct process_identity *identity);

struct task_status
{
  char name[GMON_THREAD_NAME_SIZE];
  int parent;
  bool is_ending;
  uint64_t faults;
  int64_t reaped; /* The CPU time of the children that it has waited for.  */
  int64_t born;   /* On CLOCK_BOOTTIME, rounded down.  */
};

bool procfs_status (int tid, struct task_status *status);

/* The nanoseconds that a thread has run, and has waited for a core.  */
struct task_times
{
  int64_t running;
  int64_t waiting;
};

/* The next two read from FD, or open the file anew if that is -1.  */
bool procfs_times (int tid, int fd, struct task_times *times);

enum task_doing
{
  TASK_HIDDEN,
  TASK_RUNS, /* Or waits for a core.  */
  TASK_IS_BLOCKED
};

struct blockage
{
  long system_call; /* -1 if it is in none.  */
  uintptr_t sp;
  uintptr_t pc;
};

enum task_doing procfs_doing (int tid, int fd, struct blockage *blockage);

/* The CPU time of all threads that PID has ever had, or -1.  */
int64_t process_cpu_time (int pid);

/* The CPU time of all descendants of PID, living or waited for, or -1.  It
   leaves out this process, and falls when one is orphaned.  */
int64_t descendants_cpu_time (int pid);

/* An executable mapping.  */
struct mapping
{
  uintptr_t start;
  uintptr_t end;
  uint64_t offset;
  dev_t device;
  uint64_t inode;
  const char *path; /* As the kernel gives it.  */
};

/* Call TAKE for each of them; false if they cannot be read.  */
bool procfs_mappings (int tid,
                      void (*take) (void *data, const struct mapping *),
                      void *data);

/* Copy as much as can be read of SIZE bytes, and return how much that is.  */
size_t read_remote (int tid, uintptr_t address, void *to, size_t size);

#endif

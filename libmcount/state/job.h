/* This process's place in an MPI or Slurm job, as its launcher states it in
   the environment.  */

#ifndef LIBMCOUNT_STATE_JOB_H
#define LIBMCOUNT_STATE_JOB_H

#include <stdint.h>

struct job
{
  int32_t rank; /* Or -1.  */
  uint64_t id;  /* The same in all ranks; 0 if the launcher names no job.  */
};

/* PROGRAM is the base name of this process's command.  */
struct job find_job (const char *program);

#endif

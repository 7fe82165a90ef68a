/* mpi_imbalance RANK HOW: the other ranks wait in a barrier for RANK, which
   "works" longer or "sleeps".  Rank 0 also forks a child that works.  */

#include "spend.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

VISIBLE void
step (void)
{
  spend (0.05);
}

VISIBLE void
in_child (void)
{
  SIDE_EFFECT ();
}

static void
fork_child (void)
{
  pid_t child = fork ();
  if (child == 0)
    {
      in_child ();
      _exit (0);
    }
  waitpid (child, NULL, 0);
}

int
main (int argc, char **argv)
{
  int rank;
  MPI_Init (&argc, &argv);
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  if (rank == 0)
    fork_child ();
  int steps = 2;
  if (rank == strtol (argv[1], NULL, 10))
    {
      if (strcmp (argv[2], "sleeps") == 0)
        sleep (2);
      else
        steps = 12;
    }
  for (int i = 0; i < steps; i++)
    step ();
  MPI_Barrier (MPI_COMM_WORLD);
  return MPI_Finalize ();
}

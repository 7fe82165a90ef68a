#include "libmcount/state/job.h"

#include "gmon/digest.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"

/* The names of each launcher's variables.  One that runs inside another's job
   inherits that one's variables, so the innermost come first.  */
static const struct launcher
{
  const char *rank;
  const char *size;
  const char *job[2];
} launchers[] = {
  { "OMPI_COMM_WORLD_RANK",
    "OMPI_COMM_WORLD_SIZE",
    { "PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports" } },
  { "PMIX_RANK", "SLURM_STEP_NUM_TASKS", { "PMIX_NAMESPACE" } },
  { "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", { 0 } },
  { "PALS_RANKID", NULL, { "PALS_APID" } },
  { "PMI_RANK", "PMI_SIZE", { "PMI_JOBID" } },
  { "PMI_ID", NULL, { 0 } },
  { "ALPS_APP_PE", NULL, { "ALPS_APP_ID" } },
  { "JSM_NAMESPACE_RANK", NULL, { 0 } },
  { "MP_CHILD", NULL, { 0 } },
  { "FLUX_TASK_RANK", "FLUX_JOB_SIZE", { "FLUX_JOB_ID" } },
  { "SLURM_PROCID",
    "SLURM_STEP_NUM_TASKS",
    { "SLURM_STEP_ID", "SLURM_JOB_ID" } },
};

/* The value of the variable NAME if it is a small number, otherwise -1.  */
static int32_t
number_in (const char *name)
{
  const char *value = name ? environment_value (name) : NULL;
  uint64_t number = value && *value && strlen (value) < 12
                        ? scan_number (&value, 10)
                        : UINT64_MAX;
  return number <= INT32_MAX && !*value ? (int32_t)number : -1;
}

/* Slurm numbers whatever it starts: a batch script, which is in no step, and
   the helpers through which another launcher starts its ranks.  */
static bool
is_slurm_task (int32_t rank, const char *program)
{
  static const char *const helpers[] = { "mpirun",
                                         "mpiexec",
                                         "mpiexec.hydra",
                                         "orterun",
                                         "orted",
                                         "prterun",
                                         "prted",
                                         "srun",
                                         "mpispawn",
                                         "hydra_pmi_proxy",
                                         "hydra_bstrap_proxy" };
  for (size_t i = 0; i < COUNT_OF (helpers); i++)
    if (same_string (program, helpers[i]))
      return false;
  return rank > 0 || number_in ("SLURM_STEP_ID") >= 0
         || number_in ("SLURM_STEPID") >= 0;
}

static uint64_t
job_id (const struct launcher *launcher)
{
  uint64_t id = 0;
  /* A job of one task may be an interactive shell, with many runs in it.  */
  if (number_in (launcher->size) == 1)
    return 0;
  for (size_t i = 0; i < COUNT_OF (launcher->job) && launcher->job[i]; i++)
    {
      const char *value = environment_value (launcher->job[i]);
      if (!value)
        break;
      id = gmon_digest (id, value, strlen (value));
    }
  return id;
}

struct job
find_job (const char *program)
{
  const struct launcher *slurm = &launchers[COUNT_OF (launchers) - 1];
  for (const struct launcher *it = launchers; it <= slurm; it++)
    {
      int32_t rank = number_in (it->rank);
      if (rank >= 0 && (it != slurm || is_slurm_task (rank, program)))
        return (struct job){ rank, job_id (it) };
    }
  return (struct job){ -1, 0 };
}

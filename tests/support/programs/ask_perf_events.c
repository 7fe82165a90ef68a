/* Exits with 0 if this user may sample itself by a perf event: in the kernel
   too if there is an argument.  */

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

int
main (int argc, char **argv)
{
  (void)argv;
  struct perf_event_attr attributes = { .type = PERF_TYPE_SOFTWARE,
                                        .size = sizeof attributes,
                                        .config = PERF_COUNT_SW_TASK_CLOCK,
                                        .sample_period = 1000000,
                                        .exclude_kernel = argc < 2 };
  return syscall (SYS_perf_event_open, &attributes, 0, -1, -1, 0) < 0;
}

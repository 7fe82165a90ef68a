/* Running a seccomp filter, to learn what the kernel would do about a system
   call.  This may run in a signal handler.  */

#ifndef LIBMCOUNT_BASE_BPF_H
#define LIBMCOUNT_BASE_BPF_H

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdint.h>

enum bpf_arguments
{
  GIVEN_ARGUMENTS,
  WORST_ARGUMENTS /* The verdict may be sterner than any real call gets.  */
};

/* What the COUNT instructions at CODE return for DATA.  The kernel installs no
   malformed filter, so one of those allows everything.  */
uint32_t bpf_verdict (const struct sock_filter *code, size_t count,
                      const struct seccomp_data *data,
                      enum bpf_arguments arguments);

#endif

/* refuse NUMBER ERROR COMMAND...: run COMMAND with the system call NUMBER
   failing with ERROR, or killing the process if ERROR is 0.  */

#include "expect.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>

int
main (int argc, char **argv)
{
  EXPECT (argc > 3);
  unsigned number = strtoul (argv[1], NULL, 10),
           error = strtoul (argv[2], NULL, 10);
  struct sock_filter rules[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, nr)),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
    BPF_STMT (BPF_RET | BPF_K,
              error ? SECCOMP_RET_ERRNO | error : SECCOMP_RET_KILL_PROCESS),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = { sizeof rules / sizeof rules[0], rules };
  EXPECT (!prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
  EXPECT (!prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
  execvp (argv[3], argv + 3);
  return 127;
}

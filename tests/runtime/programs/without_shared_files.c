/* Run a command for which no file can be mapped shared and writable, as on
   uncached 9p, vboxsf or FUSE with direct_io.  */

#include "expect.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define FIELD(name)                                                           \
  BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, name))

int
main (int argc, char **argv)
{
  struct sock_filter rules[] = {
    FIELD (nr),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 3),
    FIELD (args[3]),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, MAP_SHARED, 0, 1),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENODEV),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = { sizeof rules / sizeof rules[0], rules };
  EXPECT (argc > 1 && !prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
  EXPECT (!prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
  execvp (argv[1], argv + 1);
  return 127;
}

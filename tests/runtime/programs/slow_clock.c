/* Preloaded into the recorder, this shows it 70% of each thread's CPU time, as
   if a hypervisor had taken the rest.  The file nohz_full stands in for the
   kernel's list of CPUs without a tick.  */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t
pread64 (int fd, void *buf, size_t nbytes, off64_t offset)
{
  char link[32], path[64] = "";
  ssize_t length = syscall (SYS_pread64, fd, buf, nbytes, offset);
  snprintf (link, sizeof link, "/proc/self/fd/%d", fd);
  if (length <= 0 || readlink (link, path, sizeof path - 1) < 0
      || !strstr (path, "/schedstat"))
    return length;
  return snprintf (buf, nbytes, "%lld 0 0\n",
                   strtoll (buf, NULL, 10) * 7 / 10);
}

FILE *
fopen64 (const char *filename, const char *modes)
{
  __typeof__ (&fopen64) real = dlsym (RTLD_NEXT, "fopen64");
  return real (strstr (filename, "/nohz_full") ? "nohz_full" : filename,
               modes);
}

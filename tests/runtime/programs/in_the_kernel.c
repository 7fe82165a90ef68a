/* Time in system calls and in page faults.  */

#include "work.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/syscall.h>

static char block[1 << 20];

static int
is_before (double end)
{
  return seconds_on (CLOCK_THREAD_CPUTIME_ID) < end;
}

/* A signal would shorten these reads.  */
static VISIBLE void
calling (void)
{
  int fd = open ("/dev/urandom", O_RDONLY);
  for (double end = seconds_on (CLOCK_THREAD_CPUTIME_ID) + 0.3;
       is_before (end);)
    EXPECT (read (fd, block, 1 << 16) == 1 << 16);
}

static VISIBLE void
faulting (void)
{
  volatile char *pages = mmap (NULL, sizeof block, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (double end = seconds_on (CLOCK_THREAD_CPUTIME_ID) + 0.3;
       is_before (end);)
    {
      for (size_t i = 0; i < sizeof block; i += 4096)
        pages[i] = 1;
      madvise ((void *)pages, sizeof block, MADV_DONTNEED);
    }
}

/* Its frame is larger than a perf event copies.  */
static VISIBLE void
calling_from_afar (void)
{
  volatile char room[100 << 10];
  memset ((char *)room, 0, sizeof room);
  int fd = open ("/dev/urandom", O_RDONLY);
  for (int i = 0; i < 20; i++)
    EXPECT (read (fd, block, sizeof block) == sizeof block);
}

static void
each_kind (void)
{
  work (0.3);
  calling ();
  faulting ();
}

/* No wrapper resumes these.  */
static void
raw_waits (void)
{
  struct epoll_event event;
  int fd = epoll_create1 (0);
  for (int i = 0; i < 300; i++)
    {
      EXPECT (!syscall (SYS_nanosleep, &(struct timespec){ 0, 1000 }, NULL));
      EXPECT (!syscall (SYS_epoll_pwait, fd, &event, 1, 1, NULL, 8));
    }
  calling_from_afar ();
}

MAIN_OF_SCENES (SCENE (each_kind), SCENE (raw_waits))

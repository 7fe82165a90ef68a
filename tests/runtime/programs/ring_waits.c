/* Waits for io_uring that do much work in the kernel between their sleeps, so
   that ticks fall inside them.  The argument says how the wait is made.  It
   prints how many waits ended early, and exits with 77 if it cannot try.  */

#include "work.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/io_uring.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum
{
  CHAIN = 16
};

static char block[1 << 16];
static int (*library_enter) (int, unsigned, unsigned, unsigned, void *);

static long
enter_inline (long fd, long submit, long wanted, long flags)
{
#ifdef __x86_64__
  long result = SYS_io_uring_enter;
  register long r10 __asm__("r10") = flags;
  register long r8 __asm__("r8") = 0;
  __asm__ volatile("syscall"
                   : "+a"(result)
                   : "D"(fd), "S"(submit), "d"(wanted), "r"(r10), "r"(r8)
                   : "rcx", "r11", "memory");
  return result;
#else
  (void)fd, (void)submit, (void)wanted, (void)flags;
  exit (77);
#endif
}

static VISIBLE long
submit_and_wait (const char *way, int fd, unsigned submit)
{
  const unsigned flags = IORING_ENTER_GETEVENTS;
  sigset_t none;
  sigemptyset (&none);
  if (library_enter)
    return library_enter (fd, submit, CHAIN, flags, NULL);
  if (!strcmp (way, "inline"))
    return enter_inline (fd, submit, CHAIN, flags);
  return syscall (SYS_io_uring_enter, fd, submit, CHAIN, flags,
                  strcmp (way, "masked") ? NULL : &none, 8);
}

static void *
feed (void *fd)
{
  while (write (*(int *)fd, block, sizeof block) > 0)
    usleep (10);
  return NULL;
}

int
main (int argc, char **argv)
{
  struct io_uring_params ring = { 0 };
  static int ends[2];
  int early = 0;
  pthread_t feeder;
  EXPECT (argc == 2 && !pipe (ends));
  int fd = (int)syscall (SYS_io_uring_setup, CHAIN, &ring);
  void *library = dlopen ("liburing.so.2", RTLD_NOW);
  if (fd < 0
      || (!strcmp (argv[1], "library")
          && !(library
               && (library_enter = dlsym (library, "io_uring_enter")))))
    return 77;
  char *shared = mmap (NULL, ring.sq_off.array + CHAIN * sizeof (unsigned),
                       PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  struct io_uring_sqe *requests
      = mmap (NULL, CHAIN * sizeof *requests, PROT_READ | PROT_WRITE,
              MAP_SHARED, fd, IORING_OFF_SQES);
#define FIELD(offset) ((volatile unsigned *)(shared + ring.offset))
  for (unsigned i = 0; i < CHAIN; i++)
    {
      FIELD (sq_off.array)[i] = i;
      requests[i]
          = (struct io_uring_sqe){ .opcode = IORING_OP_READ,
                                   .flags
                                   = i + 1 < CHAIN ? IOSQE_IO_HARDLINK : 0,
                                   .fd = ends[0],
                                   .off = -1ULL,
                                   .addr = (unsigned long)block,
                                   .len = sizeof block };
    }
  EXPECT (!pthread_create (&feeder, NULL, feed, &ends[1]));
  while (seconds_on (CLOCK_THREAD_CPUTIME_ID) < 0.15)
    {
      *FIELD (sq_off.tail) += CHAIN;
      submit_and_wait (argv[1], fd, CHAIN);
      for (; *FIELD (cq_off.tail) - *FIELD (cq_off.head) < CHAIN; early++)
        submit_and_wait (argv[1], fd, 0);
      *FIELD (cq_off.head) += CHAIN;
    }
  printf ("%d\n", early);
  return 0;
}

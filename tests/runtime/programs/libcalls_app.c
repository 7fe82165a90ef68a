/* Uses libcalls_library.c in the way that its argument names, and prints what
   must not depend on the profiler.  */

#include "gmon-multi.h"
#include "libcalls_library.h"
#include "spend.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHOW(value) printf ("%s: %ld\n", #value, (long)(value))

VISIBLE static int
repeat (function *callee, int times)
{
  int sum = 0;
  while (times--)
    sum = callee (sum);
  return sum;
}

VISIBLE static void
calls (void)
{
  for (int i = 0; i < 3; i++)
    {
      SHOW (plain (i) + plain_alias (i) + outer (i) + versioned (i));
      SHOW (indirect (i) + taken_in_code (i) + taken_in_data (i));
      SHOW (add_variadic (9, 1., 2., 3., 4., 5., 6., 7., 8., 9.));
      struct large large = weigh (1, 2, 3, 4, 5, 6, 7, 8, 9, (pair){ 10, 11 },
                                  (pair){ 30, 13 });
      for (int word = 0; word < 8; word++)
        SHOW (large.words[word]);
      SHOW ((char *)return_address () - (char *)calls);
    }
  SHOW (repeat (dlsym (RTLD_DEFAULT, "plain"), 10));
  SHOW (repeat (dlsym (RTLD_NEXT, "indirect"), 20));
  SHOW (repeat (dlvsym (RTLD_NEXT, "versioned", "OLD"), 40));
}

static void
pointers (void)
{
  function *volatile pointer = plain;
  SHOW (pointer == address_of_plain ());
  SHOW (pointer == dlsym (RTLD_DEFAULT, "plain"));
  SHOW (dlsym (RTLD_NEXT, "plain") == dlsym (RTLD_NEXT, "plain_alias"));
  SHOW (dlsym (RTLD_NEXT, "taken_in_code") == address_in_code ());
  SHOW (dlsym (RTLD_NEXT, "taken_in_data") == address_in_data ());
  SHOW (dlsym (RTLD_NEXT, "taken_indirect") == address_of_indirect ());
  SHOW (dlsym (RTLD_NEXT, "indirect") == dlsym (RTLD_DEFAULT, "indirect"));
  SHOW (dlsym (RTLD_NEXT, "indirect_to_exported")
        == dlsym (RTLD_NEXT, "exported_choice"));
  SHOW (dlsym (RTLD_NEXT, "signal") == dlsym (RTLD_NEXT, "ssignal"));
  SHOW (repeat (pointer, 5));
}

static void
describe (void *address)
{
  Dl_info info;
  const ElfW (Sym) *symbol = NULL;
  struct link_map *map = NULL;
  if (!dladdr (address, &info))
    return;
  printf ("%s %s %ld\n", info.dli_fname, info.dli_sname ? info.dli_sname : "-",
          info.dli_sname ? (char *)address - (char *)info.dli_saddr : 0);
  dladdr1 (address, &info, (void **)&symbol, RTLD_DL_SYMENT);
  dladdr1 (address, &info, (void **)&map, RTLD_DL_LINKMAP);
  printf ("%s %ld\n", map->l_name, symbol ? (long)symbol->st_size : -1);
}

static void
name_addresses (void)
{
  static const char *const symbols[]
      = { "plain", "indirect", "taken_in_code", "puts",
          "fork",  "strlen",   "stdout",        "dladdr" };
  void *addresses[32]
      = { NULL, (void *)16, &symbols, __builtin_return_address (0) };
  int count = 4;
  for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
    addresses[count++] = dlsym (RTLD_NEXT, symbols[i]);
  count += backtrace (addresses + count, 32 - count);
  char **lines = backtrace_symbols (addresses, count);
  for (int i = 0; i < count; i++)
    {
      describe (addresses[i]);
      puts (lines[i]);
    }
  free (lines);
  fflush (stdout);
  backtrace_symbols_fd (addresses, count, STDOUT_FILENO);
}

static void
names (void)
{
  call_back (name_addresses);
}

static jmp_buf landing;

static void
jump (void)
{
  longjmp (landing, 1);
}

VISIBLE static void
jumps (void)
{
  for (volatile int i = 0; i < 4; i++)
    {
      if (!setjmp (landing))
        call_back (jump);
      int status;
      pid_t child = vfork (); /* NOLINT: vfork is what is being tested.  */
      if (!child)
        _exit (7);
      waitpid (child, &status, 0);
      SHOW (status);
    }
}

static void *
work (void *unused)
{
  repeat (plain, 100000);
  return unused;
}

VISIBLE static void
threads (void)
{
  pthread_t handles[4];
  for (int i = 0; i < 4; i++)
    pthread_create (&handles[i], NULL, work, NULL);
  for (int i = 0; i < 4; i++)
    pthread_join (handles[i], NULL);
}

VISIBLE static void
forks (void)
{
  repeat (indirect, 1);
  pid_t child = fork ();
  repeat (indirect, child ? 10 : 100);
  if (child)
    waitpid (child, NULL, 0);
}

static void
pauses (void)
{
  SHOW (repeat (plain, 1));
  gmon_stop ();
  SHOW (repeat (plain, 10));
  gmon_start ();
  SHOW (repeat (plain, 100));
}

VISIBLE static void
loops (void)
{
  double start = seconds_on (CLOCK_THREAD_CPUTIME_ID);
  while (seconds_on (CLOCK_THREAD_CPUTIME_ID) - start < 0.5)
    repeat (plain, 1000000);
}

VISIBLE static void
spends (void)
{
  spend_indirectly (0.1);
  spend_indirectly (0.1);
}

static void
maps (void)
{
  FILE *file = fopen ("/proc/self/maps", "r");
  for (char line[4096]; fgets (line, sizeof line, file);)
    fputs (line, stdout);
  fclose (file);
}

static void
dies (void)
{
  raise (SIGKILL);
}

int
main (int argc, char **argv)
{
#define MODE(name)                                                            \
  if (argc > 1 && !strcmp (argv[1], #name))                                   \
  name ()
  MODE (calls);
  MODE (pointers);
  MODE (names);
  MODE (jumps);
  MODE (threads);
  MODE (forks);
  MODE (pauses);
  MODE (loops);
  MODE (spends);
  MODE (maps);
  MODE (dies);
  return 0;
}

/* generator map|dump STEP...: a runtime with room for one generated function.
   It prints the path of its log, and then takes these steps:

     log=NAME   list the function under NAME, in the stream's buffer
     line=TEXT  add TEXT to the map, with the function's address for %lx
     flush      write the buffer out
     replace    put other code at the same address
     one, two   have the function call that of the same name here
     give       hand the log to another user
     age        make the log older than the process
     fork       go on in a child, with a log of its own  */

#include "work.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each keeps a frame pointer and calls its argument.  */
#ifdef __x86_64__
static const uint8_t call[]
    = { 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3 };
#else
static const uint32_t call[]
    = { 0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd, 0xd65f03c0 };
#endif

enum
{
  CODE_SIZE = 64
};

static char *code;
static bool is_dump;
static FILE *log_file;

VISIBLE void
one (void)
{
  spend (0.06);
}

VISIBLE void
two (void)
{
  spend (0.06);
}

static void
replace_code (void)
{
  static int generation;
  memset (code, ++generation, CODE_SIZE);
  memcpy (code, call, sizeof call);
  __builtin___clear_cache (code, code + CODE_SIZE);
}

static void
open_log (void)
{
  char path[64];
  sprintf (path, is_dump ? "jit-%d.dump" : "/tmp/perf-%d.map", getpid ());
  puts (path);
  fflush (stdout);
  EXPECT ((log_file = fopen (path, "w+")));
  if (!is_dump)
    return;
  uint32_t header[10] = { 0x4a695444, 1, sizeof header, 0, 0, getpid () };
  fwrite (header, sizeof header, 1, log_file);
  EXPECT (mmap (NULL, 1, PROT_READ, MAP_PRIVATE, fileno (log_file), 0)
          != MAP_FAILED);
}

static void
dump_function (const char *name)
{
  struct
  {
    uint32_t kind, size;
    uint64_t time;
    uint32_t pid, tid;
    uint64_t mapping, start, code_size, number;
  } record = { .size = sizeof record + strlen (name) + 1 + CODE_SIZE,
               .time = (uint64_t)(seconds_on (CLOCK_MONOTONIC) * 1e9),
               .start = (uintptr_t)code,
               .code_size = CODE_SIZE };
  fwrite (&record, sizeof record, 1, log_file);
  fwrite (name, strlen (name) + 1, 1, log_file);
  fwrite (code, CODE_SIZE, 1, log_file);
}

static void
go_on_in_child (void)
{
  int status;
  if (fork ())
    {
      EXPECT (wait (&status) > 0 && !status);
      exit (0);
    }
  open_log ();
}

static VISIBLE void
take_step (const char *step)
{
  void (*generated) (void (*) (void)) = (void (*) (void (*) (void)))code;
  if (!strncmp (step, "log=", 4) && is_dump)
    dump_function (step + 4);
  else if (!strncmp (step, "log=", 4))
    fprintf (log_file, "%lx %x %s\n", (long)code, CODE_SIZE, step + 4);
  else if (!strncmp (step, "line=", 5))
    fprintf (log_file, step + 5, (long)code);
  else if (!strcmp (step, "flush"))
    fflush (log_file);
  else if (!strcmp (step, "replace"))
    replace_code ();
  else if (!strcmp (step, "give"))
    EXPECT (!fchown (fileno (log_file), geteuid () + 1, -1));
  else if (!strcmp (step, "age"))
    EXPECT (!futimens (fileno (log_file),
                       (struct timespec[]){ { 1000, 0 }, { 1000, 0 } }));
  else if (!strcmp (step, "fork"))
    go_on_in_child ();
  else
    generated (strcmp (step, "one") == 0 ? one : two);
}

int
main (int count, char **words)
{
  code = mmap (NULL, CODE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  is_dump = !strcmp (words[1], "dump");
  replace_code ();
  open_log ();
  for (int i = 2; i < count; i++)
    take_step (words[i]);
  return 0;
}

/* Leaves a record of every type in its profile.  */

#include "work.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

void entered (void);
void exported (void);
void chosen (void);
long outer (void);

static VISIBLE void *
helper (void *unused)
{
  pthread_setname_np (pthread_self (), "helper");
  work (0.1);
  return unused;
}

INVISIBLE void
run_generated_code (void)
{
  /* A function with a frame pointer that counts 2^28 down to 0.  */
  static const char loop[]
      = "\x55\x48\x89\xe5\xb9\0\0\0\x10\xff\xc9\x75\xfc\x5d\xc3";
  void *code = mmap (NULL, sizeof loop, PROT_READ | PROT_WRITE | PROT_EXEC,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char path[32];
  snprintf (path, sizeof path, "/tmp/perf-%d.map", getpid ());
  FILE *map = fopen (path, "w");
  EXPECT (map && code != MAP_FAILED);
  fprintf (map, "%lx %zx generated\n", (unsigned long)code, sizeof loop);
  fclose (map);
  ((void (*) (void))memcpy (code, loop, sizeof loop)) ();
  remove (path);
}

int
main (int argc, char **argv)
{
  EXPECT (argc == 2);
  memcpy (argv[0], "title", strlen ("./app"));
  steps (1000);
  for (int i = 0; i < 200; i++)
    entered ();
  for (int i = 0; i < 30; i++)
    exported ();
  for (int i = 0; i < 4; i++)
    chosen ();
  for (int i = 0; i < 50; i++)
    outer ();
  run_generated_code ();
  in_threads (1, helper, NULL);
  const Elf64_Ehdr *vdso = (const void *)getauxval (AT_SYSINFO_EHDR);
  ((void (*) (void)) ((const char *)vdso + vdso->e_entry)) ();
  return 0;
}

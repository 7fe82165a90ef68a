/* Walks from made-up registers over a stack of made-up words, between two
   pages that cannot be read.  The words are apt to mislead.  */

#include "harness.h"

#include "libmcount/objects/unwinder.h"

#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum
{
  WALKS = 20000,
  PAGE = 64 * 1024,
  CALLERS = 4
};

static char *page;
static void *callers[CALLERS];

static uintptr_t
wild_word (void)
{
  switch (random () % 8)
    {
    case 0:
      return random () % 64 - 32;
    case 1:
      return (uintptr_t)qsort + random () % 500000;
    case 2:
      return (uintptr_t)page + random () % 2 * PAGE + random () % 64 - 32;
    case 3:
    case 4:
      return (uintptr_t)page + random () % PAGE / 8 * 8;
    default:
      return (uintptr_t)callers[random () % CALLERS];
    }
}

void
scenario (void)
{
  static struct unwinder unwinder;
  static struct stack stack;
  interrupt_often (false);
  backtrace (callers, CALLERS);
  page = (char *)mmap (NULL, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS,
                       -1, 0)
         + PAGE;
  mprotect (page, PAGE, PROT_READ | PROT_WRITE);
  for (size_t i = 0; i < PAGE / sizeof (uintptr_t); i++)
    ((uintptr_t *)page)[i] = wild_word ();
  unwinder_set_stack (&unwinder, (uintptr_t)page + PAGE);

  int walks = 0;
  for (; walks < WALKS; walks += 2)
    {
      ucontext_t context;
      for (unsigned number = 0; number < REGISTER_COUNT; number++)
        memcpy ((char *)&context + context_offset (number),
                &(uintptr_t){ wild_word () }, sizeof (uintptr_t));
      unwind_context (&unwinder, &context, &stack);
      unwind_blocked (&unwinder, wild_word (), wild_word (), &stack);
    }
  printf ("walked %d wild stacks\n", walks);
  exit (0);
}

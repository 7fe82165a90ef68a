/* The gate through which every system call of the runtime's passes.  A sandbox
   may kill where it could refuse, so the gate keeps back what one would not
   allow.  It runs the program's own filters to find that out, and tries the
   calls of an inherited filter in a child.  A restriction on one thread is
   taken to hold for all.  */

#ifndef LIBMCOUNT_STATE_GATE_H
#define LIBMCOUNT_STATE_GATE_H

#include "libmcount/base/bpf.h"

#include <stdbool.h>

/* A seccomp filter.  One with no instructions forbids everything.  */
struct restriction
{
  struct restriction *next;
  bool has_failed; /* The kernel did not install it after all.  */
  size_t count;
  struct sock_filter code[];
};

/* What a system call is indispensable for.  */
enum need
{
  NEEDED_TO_RECORD = 1,
  NEEDED_TO_SAMPLE = 2,
  NEEDED_TO_OBSERVE = 4,
  NEEDED_TO_GROW = 8, /* To make the profile longer.  */
  NEEDED_TO_MAP = 16  /* To map more of it.  */
};

enum
{
  GATE_LETTERS = 24
};

/* Learn what surrounds a new program.  DESCRIPTION is what gate_describe gave
   before the exec, or NULL.  This makes no system call.  */
void gate_init (const char *description);

/* If the process began under a filter, find out what that kills for.  Signals
   are blocked, and there is one thread.  */
void gate_probe (void);

/* Whether all calls for NEED, a set of enum need, are allowed, also under
   COMING, which may be null.  */
bool gate_meets (int need, const struct restriction *coming);

/* Obey RESTRICTION from now on.  It is never freed.  */
void gate_restrict (struct restriction *restriction);

/* Whether gate_restrict has been called.  */
bool gate_has_own_restrictions (void);

/* Spell the set of calls that the gate keeps back, four to a letter.  */
void gate_describe (char description[GATE_LETTERS]);

#endif

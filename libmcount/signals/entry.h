/* The runtime's signal handler, in each CPU's entry.S.  The kernel runs it on
   the runtime's alternate stack.  To pass a signal on, it moves the kernel's
   frame to the stack that the program expects and jumps to the handler, so
   that nothing of ours is in use or in sight while that runs.  */

#ifndef LIBMCOUNT_SIGNALS_ENTRY_H
#define LIBMCOUNT_SIGNALS_ENTRY_H

#include "libmcount/base/lock.h"

#include <stddef.h>
#include <ucontext.h>

typedef void signal_handler (int number, siginfo_t *info, void *context);

/* Sets the signal mask to MASK and runs HANDLER.  */
typedef void handler_runner (int number, siginfo_t *info, ucontext_t *context,
                             signal_handler *handler, signal_set mask);

/* How to go on.  entry.S knows the order of these fields.  */
struct departure
{
  ptrdiff_t shift; /* How far the frame has been moved.  */
  handler_runner *runner;
  signal_handler *handler;
  signal_set mask;
};

#pragma GCC visibility push(hidden)

signal_handler arch_signal_entry;

/* The entry calls this, with the stack pointer that it was given as FRAME.  It
   returns from the signal if the result is false, and otherwise leaves as
   *DEPARTURE says.  */
extern bool (*signal_dispatcher) (int number, siginfo_t *info,
                                  ucontext_t *context, char *frame,
                                  struct departure *departure);

/* This runner leaves no frame between the handler and the signal.  */
handler_runner arch_jump_to_handler;

#pragma GCC visibility pop

#endif

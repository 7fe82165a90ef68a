#include "libmcount/signals/stack.h"

#include "libmcount/base/calls.h"
#include "libmcount/base/kernel.h"
#include "libmcount/base/startup.h"
#include "libmcount/signals/handlers.h"

#include CPU_HEADER (libmcount/base, machine.h)

#ifndef AT_MINSIGSTKSZ
#define AT_MINSIGSTKSZ 51
#endif

enum
{
  /* What our handler uses before it moves to its work stack.  */
  HANDLER_USE = 512,
  /* On a smaller stack, a sample on top of a running handler is a risk.  */
  ROOMY_SIZE = 32 << 10
};

static bool
can_hold_signal (const stack_t *theirs)
{
  size_t frame = auxiliary_value (AT_MINSIGSTKSZ);
  return !(theirs->ss_flags & SS_DISABLE)
         && theirs->ss_size
                >= (frame ? frame : ARCH_SIGNAL_FRAME_SIZE) + HANDLER_USE;
}

void
signal_stack_install (struct signal_stack *stack)
{
  stack->theirs = (stack_t){ .ss_flags = SS_DISABLE };
  VITAL_SYSCALL (sigaltstack, 0, &stack->theirs);
  if (!can_hold_signal (&stack->theirs))
    VITAL_SYSCALL (sigaltstack, &stack->ours, 0);
  else if (stack->theirs.ss_size < ROOMY_SIZE)
    handlers_avoid_nesting ();
}

long
signal_stack_change (struct signal_stack *stack, const stack_t *wanted,
                     stack_t *old)
{
  /* The kernel judges the request.  */
  stack_t before = { 0 };
  long error = VITAL_SYSCALL (sigaltstack, wanted, &before);
  if (error)
    return error;
  if (before.ss_sp == stack->ours.ss_sp)
    {
      int in_use = stack->theirs.ss_size ? before.ss_flags & SS_ONSTACK : 0;
      before = stack->theirs;
      before.ss_flags |= in_use;
    }
  if (wanted)
    signal_stack_install (stack);
  if (old)
    *old = before;
  return 0;
}

struct work
{
  void (*function) (void *);
  void *argument;
};

/* The kernel now takes the alternate stack for free, and would put the SIGBUS
   of a truncated profile on top of the signal that is being handled.  */
static void
work_off_stack (void *pointer)
{
  const struct work *work = pointer;
  stack_t none = { .ss_flags = SS_DISABLE }, before = none;
  long error = SYSCALL (sigaltstack, &none, &before);
  work->function (work->argument);
  if (!error)
    VITAL_SYSCALL (sigaltstack, &before, 0);
}

void
signal_stack_work (const struct signal_stack *stack, const stack_t *current,
                   void (*function) (void *), void *argument)
{
  struct work work = { function, argument };
  size_t room = (uintptr_t)&work - (uintptr_t)current->ss_sp;
  if (room >= WORK_STACK_SIZE && room < current->ss_size)
    function (argument);
  else
    arch_call_on_stack (work_off_stack, &work, stack->work_top);
}

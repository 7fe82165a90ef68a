#include "libmcount/signals/stack.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/calls.h"
#include "libmcount/base/kernel.h"

#include CPU_HEADER (libmcount/signals, interrupted.h)

/* The kernel's SS_AUTODISARM, which libc's headers lack.  */
#define AUTODISARM (1U << 31)

enum
{
  /* The vector registers in a frame need it.  */
  FRAME_ALIGNMENT = 64
};

static bool
holds (const stack_t *stack, uintptr_t sp)
{
  return sp - (uintptr_t)stack->ss_sp - 1 < stack->ss_size;
}

static uintptr_t
top_of (const stack_t *stack)
{
  return (uintptr_t)stack->ss_sp + stack->ss_size;
}

void
signal_stack_install (struct signal_stack *stack)
{
  stack->theirs = (stack_t){ .ss_flags = SS_DISABLE };
  VITAL_SYSCALL (sigaltstack, &stack->ours, &stack->theirs);
}

void
signal_stack_remove (struct signal_stack *stack)
{
  stack_t now = { 0 };
  VITAL_SYSCALL (sigaltstack, 0, &now);
  if (now.ss_sp == stack->ours.ss_sp)
    VITAL_SYSCALL (sigaltstack, &stack->theirs, 0);
}

/* The kernel has the program's stack for a moment, and so it judges the
   request and answers as it would have.  */
long
signal_stack_change (struct signal_stack *stack, const stack_t *wanted,
                     stack_t *old)
{
  signal_stack_remove (stack);
  long error = VITAL_SYSCALL (sigaltstack, wanted, old);
  stack_t now = { 0 };
  VITAL_SYSCALL (sigaltstack, 0, &now);
  if (now.ss_sp == stack->ours.ss_sp)
    return error;
  /* The kernel lets nobody replace a stack that the caller is running on.  */
  if (now.ss_flags & SS_ONSTACK)
    arch_call_on_stack ((void (*) (void *))signal_stack_install, stack,
                        (void *)top_of (&stack->ours));
  else
    signal_stack_install (stack);
  return error;
}

ptrdiff_t
signal_stack_move_frame (const struct signal_stack *stack, char *frame,
                         ucontext_t *context, bool wants_alternate_stack)
{
  const stack_t *current = &context->uc_stack;
  uintptr_t sp = arch_interrupted_sp (context);
  bool is_ours = stack && current->ss_sp == stack->ours.ss_sp;
  if (!holds (current, (uintptr_t)frame) || holds (current, sp)
      || (wants_alternate_stack && !is_ours))
    return 0;
  bool switches = wants_alternate_stack && stack->theirs.ss_size
                  && !holds (&stack->theirs, sp);
  uintptr_t top = switches ? top_of (&stack->theirs) : sp - ARCH_RED_ZONE;
  ptrdiff_t shift = (ptrdiff_t)((top - top_of (current)) & -FRAME_ALIGNMENT);
  if (switches && !holds (&stack->theirs, (uintptr_t)frame + shift))
    return 0;
  memcpy (frame + shift, frame, top_of (current) - (uintptr_t)frame);
  arch_relocate_frame ((ucontext_t *)((char *)context + shift), shift);
  return shift;
}

bool
signal_stack_disarms (const struct signal_stack *stack)
{
  return stack->theirs.ss_flags & AUTODISARM;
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
  if (holds (&stack->ours, (uintptr_t)&work)
      || (room >= WORK_STACK_SIZE && room < current->ss_size))
    function (argument);
  else
    arch_call_on_stack (work_off_stack, &work, (void *)top_of (&stack->ours));
}

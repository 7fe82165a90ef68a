#include "libmcount/signals/masks.h"

#include "libmcount/state/thread.h"

/* Under qemu-user or Valgrind, the last signals never show as blocked.  */
#define EMULATOR_SIGNALS (SIGNAL_BIT (63) | SIGNAL_BIT (64))

signal_set claimed_signals;
signal_set sample_signals;
int sample_signal;
bool has_stray_timer;
__thread struct pretence mask_pretence;
void (*on_sample_signal_change) (void);

signal_set
own_sample_signal (void)
{
  return only_signal (current_thread ? current_thread->sample_signal
                                     : LOAD (sample_signal));
}

signal_set
needed_signals (void)
{
  return claimed_signals & (~sample_signals | own_sample_signal ());
}

signal_set
masks_take_over (signal_set wanted)
{
  signal_set needed = needed_signals ();
  signal_set real = wanted & ~needed;
  mask_pretence.blocked = wanted & needed;
  mask_pretence.witness
      = real & ~(UNBLOCKABLE_SIGNALS | LIBC_SIGNALS | EMULATOR_SIGNALS);
  return real;
}

static bool
is_behind (const struct thread *thread)
{
  return thread && thread->sample_signal != LOAD (sample_signal);
}

/* False in a child that has only a view or a copy of THREAD.  */
static bool
is_caller (const struct thread *thread)
{
  return thread && thread->tid == thread_id ();
}

static void
catch_up (struct thread *thread)
{
  thread->sample_signal = LOAD (sample_signal);
  thread->holds_sample_signal = false;
  on_sample_signal_change ();
}

void
masks_follow (signal_set *mask)
{
  if (!is_behind (current_thread) || !is_caller (current_thread))
    return;
  catch_up (current_thread);
  *mask = masks_take_over (*mask | pretended_blocked (*mask));
}

void
masks_hold_sample_signal (void)
{
  if (!is_caller (current_thread))
    return;
  current_thread->holds_sample_signal = true;
  on_sample_signal_change ();
}

bool
masks_concerned (const sigset_t *set)
{
  return mask_pretence.blocked || (set && *set_of (set) & claimed_signals)
         || (current_thread && current_thread->holds_sample_signal);
}

signal_set
masks_change (int how, signal_set set)
{
  struct thread *thread = current_thread;
  signal_set real = block_signals ();
  signal_set before = real | pretended_blocked (real);
  set &= ~LIBC_SIGNALS;
  if (thread && (thread->holds_sample_signal || is_behind (thread)))
    catch_up (thread);
  restore_signals (masks_take_over (how == SIG_SETMASK ? set
                                    : how == SIG_BLOCK ? before | set
                                                       : before & ~set));
  return before;
}

signal_set
masks_make_real (void)
{
  if (!mask_pretence.blocked
      || (current_thread && current_thread->child_with_own_mask
          && current_thread->child_with_own_mask == thread_id ()))
    return 0;
  signal_set real = change_signal_mask (SIG_BLOCK, 0);
  signal_set blocked = pretended_blocked (real) & ~real;
  change_signal_mask (SIG_BLOCK, blocked);
  return blocked;
}

void
masks_pretend_again (signal_set blocked)
{
  /* The program may have taken a signal back meanwhile.  */
  blocked &= needed_signals ();
  if (blocked)
    change_signal_mask (SIG_UNBLOCK, blocked);
}

void
masks_leave_to_child (void)
{
  masks_make_real ();
  if (current_thread)
    current_thread->child_with_own_mask = thread_id ();
}

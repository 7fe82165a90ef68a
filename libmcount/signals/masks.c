#include "libmcount/signals/masks.h"

#include "libmcount/state/thread.h"

/* Under qemu-user or Valgrind, the last signals never show as blocked.  */
#define EMULATOR_SIGNALS (SIGNAL_BIT (63) | SIGNAL_BIT (64))

signal_set claimed_signals;
__thread struct pretence mask_pretence;
void (*on_sample_signal_held) (bool is_held);

signal_set
masks_take_over (signal_set wanted)
{
  signal_set real = wanted & ~claimed_signals;
  mask_pretence.blocked = wanted & claimed_signals;
  mask_pretence.witness
      = real & ~(UNBLOCKABLE_SIGNALS | LIBC_SIGNALS | EMULATOR_SIGNALS);
  return real;
}

void
masks_hold_sample_signal (void)
{
  if (!current_thread)
    return;
  current_thread->holds_sample_signal = true;
  on_sample_signal_held (true);
  discard_signal (SAMPLE_SIGNAL);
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
  signal_set real = block_signals ();
  signal_set before = real | pretended_blocked (real);
  set &= ~LIBC_SIGNALS;
  if (current_thread && EXCHANGE (current_thread->holds_sample_signal, false))
    on_sample_signal_held (false);
  restore_signals (masks_take_over (how == SIG_SETMASK ? set
                                    : how == SIG_BLOCK ? before | set
                                                       : before & ~set));
  return before;
}

signal_set
masks_make_real (void)
{
  if (!mask_pretence.blocked)
    return 0;
  signal_set real = change_signal_mask (SIG_BLOCK, 0);
  signal_set blocked = pretended_blocked (real) & ~real;
  change_signal_mask (SIG_BLOCK, blocked);
  return blocked;
}

void
masks_pretend_again (signal_set blocked)
{
  if (blocked)
    change_signal_mask (SIG_UNBLOCK, blocked);
}

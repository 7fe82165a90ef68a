#include "libmcount/state/process.h"

struct gmon_process no_process_record;
struct gmon_process *process_record = &no_process_record;
unsigned process_generation;
void (*recording_follower) (void);
void (*on_recording_change) (void);

/* What the user asked for; there may be no file to record in.  */
static int wants_recording;

/* Two threads may switch at once, so each goes on until what it has applied
   is still wanted.  */
void
apply_recording (void)
{
  int on;
  do
    {
      on = __atomic_load_n (&wants_recording, __ATOMIC_SEQ_CST);
      arc_caches_enable (on && process_record != &no_process_record);
      if (recording_follower)
        recording_follower ();
      if (on)
        __atomic_and_fetch (&process_record->flags, ~GMON_PROCESS_PAUSED,
                            __ATOMIC_SEQ_CST);
      else
        ATOMIC_OR (process_record->flags,
                   GMON_PROCESS_PAUSED | GMON_PROCESS_WAS_PAUSED);
    }
  while (__atomic_load_n (&wants_recording, __ATOMIC_SEQ_CST) != on);
  if (on_recording_change)
    on_recording_change ();
}

void
set_recording (bool on)
{
  EXCHANGE (wants_recording, on);
  apply_recording ();
}

void
toggle_recording (void)
{
  __atomic_xor_fetch (&wants_recording, 1, __ATOMIC_SEQ_CST);
  apply_recording ();
}

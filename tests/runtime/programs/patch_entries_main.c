/* Call each function of patch_entries.S 10 times by name and 10 times through
   a pointer, and print the sum of what it returns.  */

#include <stdio.h>

#define TRY(name)                                                             \
  {                                                                           \
    extern int name (long);                                                   \
    int (*volatile pointer) (long) = name;                                    \
    long sum = 0;                                                             \
    for (long i = 0; i < 10; i++)                                             \
      sum += (long)name (i) + pointer (i);                                    \
    printf ("%s %ld\n", #name, sum);                                          \
  }

extern void one_byte (void);

int
main (void)
{
  void (*volatile shortest) (void) = one_byte;
  for (int i = 0; i < 10; i++)
    {
      one_byte ();
      shortest ();
    }
  TRY (marked_for_ibt);
  TRY (reads_near_itself);
  TRY (branches_at_once);
  TRY (loops_to_start);
  TRY (loops_to_start_from_afar);
  TRY (loops_into_start);
  TRY (calls_at_once);
  TRY (runs_on);
  TRY (is_run_into);
  TRY (jumps_far);
  TRY (jumps_near);
  TRY (is_jumped_to);
  TRY (is_joined);
  TRY (joins);
  TRY (is_entered_by_table);
  TRY (uses_table);
  TRY (has_cold_part);
  TRY (keeps_registers);
  TRY (sets_carry);
  TRY (holds_data);
  TRY (loops_without_room);
  TRY (calls_without_room);
  TRY (has_no_room);
  TRY (has_no_unwind_data);
  return 0;
}

/* Leaving a program the memory that it would have had unprofiled, when it
   limits its address space or locks it.  CALL is a system call's number and
   its arguments.  */

#ifndef LIBMCOUNT_LIFE_ROOM_H
#define LIBMCOUNT_LIFE_ROOM_H

#include <stdbool.h>

/* Whether CALL may make the runtime's mappings count against a limit.  */
bool is_room_call (const long *call);

/* Such a CALL is about to be made, or has just succeeded.  */
void room_prepare (const long *call);
void room_settle (const long *call);

/* CALL has failed.  Return whether it is worth making once more.  */
bool room_make_more (const long *call);

#endif

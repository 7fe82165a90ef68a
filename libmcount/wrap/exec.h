/* Seeing a process replace its image, or fail to.  */

#ifndef LIBMCOUNT_WRAP_EXEC_H
#define LIBMCOUNT_WRAP_EXEC_H

#include <stdbool.h>

/* CALL is a system call's number and its arguments.  */
bool is_exec_call (const long *call);

/* Make such a CALL through libc's REAL function syscall.  */
long exec_by_number (void *real, const long *call);

#endif

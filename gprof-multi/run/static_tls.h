/* Room for the thread-local storage of a command's libraries.  Under an
   auditor, ld.so leaves little, and the module restarts a program that needs
   more.  A little extra spares the common cases that.  It is no more than a
   little, because it is taken out of every thread's stack.  */

#ifndef GPROF_MULTI_RUN_STATIC_TLS_H
#define GPROF_MULTI_RUN_STATIC_TLS_H

/* Add it to GLIBC_TUNABLES.  */
void static_tls_make_room (void);

#endif

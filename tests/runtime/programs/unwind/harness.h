/* A scenario is linked with harness.c, which interrupts it over and over.  */

#ifndef TESTS_UNWIND_HARNESS_H
#define TESTS_UNWIND_HARNESS_H

#include "spend.h"

#include <stdbool.h>
#include <sys/cdefs.h>

__BEGIN_DECLS

void scenario (void);
void interrupt_often (bool is_on);

__END_DECLS

/* Keeps what POINTER points to in memory.  */
#define ESCAPE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

#endif

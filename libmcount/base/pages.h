/* Memory from the kernel; the program's allocator is never used.  */

#ifndef LIBMCOUNT_PAGES_H
#define LIBMCOUNT_PAGES_H

#include <stdbool.h>
#include <stddef.h>

/* Whether a resource limit makes even untouched pages take from the program.
 */
bool is_address_space_limited (void);

/* The program has called mlockall.  The runtime's pages are unlocked as they
   are mapped, so that they do not count against RLIMIT_MEMLOCK.  */
extern bool are_new_pages_locked;

/* Zeroed pages, or NULL.  */
void *pages_map (size_t size);

/* Put zeroed private pages in the place of whatever is at START.  */
bool pages_replace (void *start, size_t size);

/* Zero private pages and give their memory back; they stay mapped.  */
void pages_clear (void *start, size_t size);

/* Have these pages zeroed in a forked child, where the kernel can.  */
void pages_clear_on_fork (void *start, size_t size);

/* Zeroed memory that is never freed, or NULL.  Any thread may ask for it.  */
void *keep_bytes (size_t size);
char *keep_string (const char *string);

#endif

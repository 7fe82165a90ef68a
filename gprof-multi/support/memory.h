/* Allocation that cannot fail, and arrays that grow.  */

#ifndef GPROF_MULTI_MEMORY_H
#define GPROF_MULTI_MEMORY_H

#include "gprof-multi/support/message.h"

#include <stddef.h>
#include <stdio.h>

#define NEVER_NULL __attribute__ ((returns_nonnull))
#define COUNT_OF(array) (sizeof (array) / sizeof (array)[0])
/* -1, 0 or 1, for qsort.  */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

void *xcalloc (size_t count, size_t size) NEVER_NULL;
void *xreallocarray (void *old, size_t count, size_t size) NEVER_NULL;
char *xstrdup (const char *string) NEVER_NULL;
char *xasprintf (const char *format, ...) PRINTF_LIKE (1) NEVER_NULL;

/* A stream into memory.  After buffer_close, BYTES is the caller's to free. */
struct buffer
{
  FILE *stream;
  char *bytes;
  size_t size;
};

FILE *buffer_open (struct buffer *buffer) NEVER_NULL;
void buffer_close (struct buffer *buffer);

/* A zeroed vector is empty; free ITEMS to dispose of it.  */
#define VECTOR(type)                                                          \
  struct                                                                      \
  {                                                                           \
    __typeof__ (type) *items;                                                 \
    size_t count;                                                             \
    size_t capacity;                                                          \
  }

/* Append a zeroed item to *VECTOR and return its address.  */
#define VECTOR_ADD(vector)                                                    \
  ((vector)->items                                                            \
   = vector_extend ((vector)->items, (vector)->count, &(vector)->capacity,    \
                    sizeof (__typeof__ (*(vector)->items))),                  \
   &(vector)->items[(vector)->count++])

void *vector_extend (void *items, size_t count, size_t *capacity,
                     size_t size) NEVER_NULL;

typedef VECTOR (char *) string_list;

/* Free the strings too.  */
void string_list_free (string_list *list);

#endif

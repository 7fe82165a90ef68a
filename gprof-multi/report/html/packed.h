/* Long lists of whole numbers, as strings in the page's JSON; packed.js reads
   them.  A number is written in base 31, and its last digit is taken from
   another alphabet than the others.  No digit needs escaping.  */

#ifndef GPROF_MULTI_HTML_PACKED_H
#define GPROF_MULTI_HTML_PACKED_H

#include "gprof-multi/support/json.h"
#include "gprof-multi/support/memory.h"

/* A zeroed list is empty.  */
typedef VECTOR (char) packed_numbers;

void packed_add (packed_numbers *numbers, uint64_t number);

/* Write NUMBERS, and leave the list empty.  */
void put_packed (struct json *json, const char *key, packed_numbers *numbers);

#endif

/* The rows of the page's data that a profile and the old profile of a diff
   both have.  profile.js has their types.  */

#ifndef GPROF_MULTI_HTML_ROWS_H
#define GPROF_MULTI_HTML_ROWS_H

#include "gprof-multi/model/profile.h"
#include "gprof-multi/support/json.h"

/* Where an array NUMBERS is asked for, it has the page's number for each of
   the profile's functions.  NULL stands for the profile's own numbers.  */
static inline uint32_t
number_in_page (const uint32_t *numbers, uint32_t function)
{
  return numbers ? numbers[function] : function;
}

void put_printable (struct json *json, const char *key, const char *text);
void put_calls (struct json *json, const char *key, bool counted,
                uint64_t calls);

void put_page_object (struct json *json, const struct profile_object *object);

/* FUNCTION belongs to OBJECT, whose number in the page is OBJECT_NUMBER.  */
void put_page_function (struct json *json, const struct function *function,
                        const struct profile_object *object,
                        uint32_t object_number);

void put_page_arc (struct json *json, const struct arc *arc);

/* These two write the members "arcs" and "run".  */
void put_page_arcs (struct json *json, const struct profile *profile,
                    const uint32_t *numbers);
void put_page_run (struct json *json, const struct profile *profile);

#endif

/* The functions of an object that has no file.  */

#ifndef GPROF_MULTI_LISTED_H
#define GPROF_MULTI_LISTED_H

#include "gprof-multi/object/code.h"
#include "gprof-multi/object/spans.h"

/* Zeroed, it is empty.  */
struct function_list
{
  VECTOR (struct listed_function) functions;
  string_list strings;
  span_list spans; /* To indices of FUNCTIONS.  */
  bool spans_are_finished;
};

void function_list_add (struct function_list *list,
                        const struct listed_function *function);

/* The function that holds ADDRESS, or NULL.  */
const struct listed_function *function_list_find (struct function_list *list,
                                                  uint64_t address);

void function_list_free (struct function_list *list);

#endif

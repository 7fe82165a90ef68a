#include "gprof-multi/object/listed.h"

#include <stdlib.h>

static const char *
keep_copy (struct function_list *list, const char *text)
{
  return text && *text ? (*VECTOR_ADD (&list->strings) = xstrdup (text))
                       : NULL;
}

void
function_list_add (struct function_list *list,
                   const struct listed_function *function)
{
  spans_add (&list->spans, function->start, function->start + function->size,
             list->functions.count);
  list->spans_are_finished = false;
  struct listed_function *copy = VECTOR_ADD (&list->functions);
  *copy = *function;
  copy->name = keep_copy (list, function->name);
  copy->declared.file = keep_copy (list, function->declared.file);
}

const struct listed_function *
function_list_find (struct function_list *list, uint64_t address)
{
  if (!list->spans_are_finished)
    spans_finish (&list->spans);
  list->spans_are_finished = true;
  const struct span *span = spans_find (&list->spans, address);
  return span ? &list->functions.items[span->value] : NULL;
}

void
function_list_free (struct function_list *list)
{
  string_list_free (&list->strings);
  free (list->functions.items);
  free (list->spans.items);
}

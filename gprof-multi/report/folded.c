/* Folded stacks: the frames, outermost first, and a weight in microseconds. */

#include "gprof-multi/report/formats.h"
#include "gprof-multi/support/escape.h"

#include <stdlib.h>

static void
print_weight (FILE *out, double seconds)
{
  double microseconds = seconds * 1e6;
  fprintf (out, " %.0f\n", microseconds < 1 ? 1 : microseconds);
}

static void
print_stacks (FILE *out, const struct profile *profile, char *const *labels)
{
  const struct stack_node *nodes = profile->nodes.items;
  VECTOR (uint32_t) path = { 0 };
  for (uint32_t i = 0; i < profile->nodes.count && !ferror (out); i++)
    {
      if (nodes[i].seconds <= 0)
        continue;
      for (uint32_t node = i; node != NO_INDEX; node = nodes[node].parent)
        *VECTOR_ADD (&path) = nodes[node].function;
      while (path.count)
        {
          fputs (labels[path.items[--path.count]], out);
          if (path.count)
            putc (';', out);
        }
      print_weight (out, nodes[i].seconds);
    }
  free (path.items);
}

bool
write_folded (FILE *out, const struct subject *subject,
              const struct report_request *request)
{
  const struct profile *profile = &subject->profile;
  (void)request;
  string_list labels = { 0 };
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *function = &profile->functions.items[i];
      char *label = escape_text (function->label, ";");
      *VECTOR_ADD (&labels) = label;
      /* A classic file knows the innermost frame alone.  */
      if (profile->is_classic && function->self_seconds > 0)
        {
          fputs (label, out);
          print_weight (out, function->self_seconds);
        }
    }
  if (labels.count)
    print_stacks (out, profile, labels.items);
  string_list_free (&labels);
  return true;
}

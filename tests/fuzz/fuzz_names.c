/* Shortening, cutting and matching of demangled names.  The input is one.  */

#include "gprof-multi/object/short_name.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/text.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  char *name = xasprintf ("%.*s", (int)size, size ? (const char *)data : "");
  for (unsigned detail = 0; detail <= (DETAIL_PARAMETERS | DETAIL_ARGUMENTS);
       detail++)
    {
      char *form = short_name (name, detail);
      assert (strlen (form) <= strlen (name) && !*form == !*name);
      free (form);
    }
  assert (name_answers_to (name, name));
  name_answers_to (name, "a::b<*");

  char *label = escape_text (name, "");
  char *fitted = fit_label (label, size % 50);
  assert (text_columns (fitted) <= size % 50);
  free (fitted);
  free (label);
  free (name);
  return 0;
}

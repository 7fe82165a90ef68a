#include "gprof-multi/report/html/packed.h"

#include <stdlib.h>

enum
{
  RADIX = 31,
  FIRST_LEADING_DIGIT = '=',
  FIRST_FINAL_DIGIT = ']'
};

void
packed_add (packed_numbers *numbers, uint64_t number)
{
  uint64_t unit = 1;
  while (number / unit >= RADIX)
    unit *= RADIX;
  for (; unit > 1; unit /= RADIX)
    *VECTOR_ADD (numbers)
        = (char)(FIRST_LEADING_DIGIT + number / unit % RADIX);
  *VECTOR_ADD (numbers) = (char)(FIRST_FINAL_DIGIT + number % RADIX);
}

void
put_packed (struct json *json, const char *key, packed_numbers *numbers)
{
  *VECTOR_ADD (numbers) = '\0';
  json_string (json, key, numbers->items);
  free (numbers->items);
  *numbers = (packed_numbers){ 0 };
}

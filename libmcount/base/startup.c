#include "libmcount/base/startup.h"

#include "libmcount/base/text.h"

#include <elf.h>

struct startup startup;

void
startup_init (int argument_count, char **arguments, char **environment)
{
  /* The loader closes the gap when it removes a variable, which leaves
     further nulls before the auxiliary vector.  */
  char **end = environment;
  while (*end)
    end++;
  while (!*end)
    end++;
  startup = (struct startup){ argument_count, arguments, environment,
                              (const uintptr_t *)end, 0 };
  startup.page_size = auxiliary_value (AT_PAGESZ);
}

uintptr_t
auxiliary_value (uintptr_t type)
{
  for (const uintptr_t *pair = startup.auxiliary; pair[0]; pair += 2)
    if (pair[0] == type)
      return pair[1];
  return 0;
}

const char *
value_if_named (const char *entry, const char *name)
{
  const char *rest = after_prefix (entry, name);
  return rest && *rest == '=' ? rest + 1 : NULL;
}

const char *
value_in (char *const *environment, const char *name)
{
  const char *value = NULL;
  while (environment && *environment && !value)
    value = value_if_named (*environment++, name);
  return value;
}

const char *
environment_value (const char *name)
{
  return value_in (startup.environment, name);
}

#include "libmcount/life/environment.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"
#include "libmcount/state/run.h"

static char *
make_mark (void)
{
  size_t size = sizeof RUN_VARIABLE + 24 + strlen (run.folder);
  char *buffer = keep_bytes (size);
  if (!buffer)
    return NULL;
  struct text mark = text_in (buffer, size);
  text_add (&mark, RUN_VARIABLE "=");
  text_add_number (&mark, run.id);
  text_add (&mark, run.has_complained ? "!" : ":");
  text_add (&mark, run.folder);
  return buffer;
}

static size_t
item_length (const char *list)
{
  size_t length = 0;
  while (list[length] && list[length] != ':')
    length++;
  return length;
}

/* Whether ITEM of LD_AUDIT is a relative path to this module, and ld.so can
   take the absolute one.  */
static bool
needs_folder (const char *item)
{
  size_t length = item_length (item), tail = strlen ("/" MODULE_NAME);
  return *item != '/' && length > tail
         && after_prefix (item + length - tail, "/" MODULE_NAME)
         && !run.folder[item_length (run.folder)]
         && strlen (run.folder) + length <= LONGEST_AUDITOR;
}

/* LD_AUDIT for a descendant in any folder, or NULL if LIST will do.  */
static char *
anchor_auditors (const char *list)
{
  const char *item = list;
  while (*item && !needs_folder (item))
    item += greater (item_length (item), 1);
  size_t size = sizeof "LD_AUDIT=" + strlen (run.folder) + strlen (list);
  char *buffer = *item ? keep_bytes (size) : NULL;
  if (!buffer)
    return NULL;
  struct text entry = text_in (buffer, size);
  text_add (&entry, "LD_AUDIT=");
  text_add_bytes (&entry, list, item - list);
  text_add (&entry, run.folder);
  text_add (&entry, item);
  return buffer;
}

char *const *
run_marked (char *const *environment)
{
  if (!run.lacks_mark || run.has_reached_main)
    return environment;
  size_t count = 0;
  while (environment && environment[count])
    count++;
  char **copy = keep_bytes ((count + 2) * sizeof *copy);
  char *mark = copy ? make_mark () : NULL, *auditors = NULL;
  if (!mark)
    return environment;

  char **next = copy;
  for (size_t i = 0; i < count; i++)
    {
      const char *list = value_if_named (environment[i], "LD_AUDIT");
      if (list && !auditors && (auditors = anchor_auditors (list)))
        continue;
      if (!value_if_named (environment[i], RUN_VARIABLE))
        *next++ = environment[i];
    }
  /* The last entry stays last: a program that changes its title takes it for
     the end of the space that begins with its arguments.  */
  char *last = next > copy ? *--next : NULL;
  *next++ = mark;
  if (auditors)
    *next++ = auditors;
  *next = last;
  return copy;
}

void
run_mark_environment (void)
{
  if (run.environment && !run.has_reached_main)
    *run.environment = (char **)run_marked (*run.environment);
}

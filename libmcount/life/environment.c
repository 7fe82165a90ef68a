#include "libmcount/life/environment.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"
#include "libmcount/life/classic.h"
#include "libmcount/life/profile.h"
#include "libmcount/state/gate.h"
#include "libmcount/state/run.h"

static char *
make_mark (void)
{
  const char *first = run.first_profile ? run.first_profile : "";
  size_t size = sizeof RUN_VARIABLE + GATE_LETTERS + 48 + strlen (run.folder)
                + strlen (first);
  char *buffer = keep_bytes (size);
  if (!buffer)
    return NULL;
  struct text mark = text_in (buffer, size);
  text_add (&mark, RUN_VARIABLE "=");
  text_add_number (&mark, run.id);
  text_add (&mark, run.has_complained ? "!" : ":");
  char forbidden[GATE_LETTERS];
  gate_describe (forbidden);
  text_add_bytes (&mark, forbidden, sizeof forbidden);
  text_add (&mark, ":");
  text_add_number (&mark, strlen (run.folder));
  text_add (&mark, ":");
  text_add (&mark, run.folder);
  text_add (&mark, first);
  return buffer;
}

/* The next program inherits this one's seccomp filters, but cannot read them.
   So the mark, where it stands in ENVIRONMENT, is told what they forbid.  */
static char *const *
pass_on_restrictions (char *const *environment)
{
  const char *mark = gate_has_own_restrictions ()
                         ? value_in (environment, RUN_VARIABLE)
                         : NULL;
  if (mark && scan_number (&mark, 10) == run.id
      && strlen (mark) > GATE_LETTERS)
    {
      *(char *)mark = run.has_complained ? '!' : ':';
      gate_describe ((char *)mark + 1);
    }
  return environment;
}

static size_t
item_length (const char *list)
{
  size_t length = 0;
  while (list[length] && list[length] != ':')
    length++;
  return length;
}

const char *
next_item (const char *list)
{
  list += item_length (list);
  return list + (*list == ':');
}

bool
item_is_module (const char *item)
{
  size_t length = item_length (item), tail = strlen (MODULE_NAME);
  return length >= tail && after_prefix (item + length - tail, MODULE_NAME)
         && (length == tail || item[length - tail - 1] == '/');
}

bool
names_module (const char *list)
{
  while (list && *list && !item_is_module (list))
    list = next_item (list);
  return list && *list;
}

/* Whether ITEM of LD_AUDIT is a relative path to this module, and ld.so can
   take the absolute one.  */
static bool
needs_folder (const char *item)
{
  size_t length = item_length (item);
  return *item != '/' && length > strlen (MODULE_NAME) && item_is_module (item)
         && !run.folder[item_length (run.folder)]
         && strlen (run.folder) + length <= LONGEST_AUDITOR;
}

/* LD_AUDIT for a descendant in any folder, or NULL if LIST will do.  */
static char *
anchor_auditors (const char *list)
{
  const char *item = list;
  while (*item && !needs_folder (item))
    item = next_item (item);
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
    return pass_on_restrictions (environment);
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
  return pass_on_restrictions (copy);
}

void
run_mark_environment (void)
{
  char *const *marked = run.environment ? run_marked (*run.environment) : NULL;
  if (marked && !run.has_reached_main)
    *run.environment = (char **)marked;
}

char *const *
environment_or_empty (char *const *environment)
{
  static char *const empty[] = { NULL };
  return environment ? environment : empty;
}

void
run_expect_program (const char *file, char *const *words,
                    char *const *environment)
{
  if (!environment && run.environment)
    environment = *run.environment;
  bool has_auditor = names_module (value_in (environment, "LD_AUDIT"));
  if (has_auditor)
    profile_check_successor (file ? file : words && *words ? *words : "");
  shield_from_classic (file, words, environment, has_auditor);
}

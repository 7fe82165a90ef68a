#include "libmcount/count/chosen_objects.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/glob.h"
#include "libmcount/base/lock.h"
#include "libmcount/base/pages.h"
#include "libmcount/state/run.h"
#include "libmcount/store/notes.h"

#define NO_MATCH "GMON_LIBCALLS: no library matched "
#define FAILURE_WORDS                                                         \
  "GMON_LIBCALLS: cannot count calls into ", failed_library,                  \
      ": the system refused executable memory or a change to its symbols"

struct pattern
{
  struct pattern *next;
  const char *glob;
  bool has_matched;
  struct gmon_note *note;
};

static struct pattern *patterns;
static const char *failed_library;

static bool
is_blank (char byte)
{
  return (unsigned char)byte <= ' ';
}

/* Cut the first item, without blanks, off *LIST.  */
static char *
take_item (char **list)
{
  char *start = *list, *end = start;
  while (*end && *end != ',')
    end++;
  *list = *end ? end + 1 : end;
  while (start < end && is_blank (*start))
    start++;
  while (start < end && is_blank (end[-1]))
    end--;
  *end = 0;
  return start;
}

void
chosen_objects_init (void)
{
  char *list
      = *run.settings.libcalls ? keep_string (run.settings.libcalls) : NULL;
  for (struct pattern **last = &patterns; list && *list;)
    {
      const char *glob = take_item (&list);
      if (*glob && (*last = keep_bytes (sizeof **last)))
        {
          (*last)->glob = glob;
          last = &(*last)->next;
        }
    }
}

static void
update_note (const struct pattern *pattern)
{
  if (pattern->note && pattern->has_matched)
    STORE (pattern->note->withdrawn, GMON_NOTE_REFUTED);
}

bool
is_chosen_object (const char *name)
{
  bool found = false;
  for (struct pattern *it = patterns; it && *name; it = it->next)
    if (glob_matches (it->glob, name))
      {
        found = it->has_matched = true;
        update_note (it);
      }
  return found;
}

void
chosen_object_failed (const char *name)
{
  if (failed_library || !(failed_library = keep_string (name)))
    return;
  signal_set mask = block_signals ();
  NOTE (FAILURE_WORDS);
  restore_signals (mask);
}

void
chosen_objects_start_file (void)
{
  for (struct pattern *it = patterns; it; it = it->next)
    {
      it->note = NOTE (NO_MATCH, it->glob);
      update_note (it);
    }
  if (failed_library)
    NOTE (FAILURE_WORDS);
}

void
chosen_objects_report (void)
{
  static char buffer[MAX_SETTING_LENGTH + 1];
  static bool is_done;
  if (!run.is_first || EXCHANGE (is_done, true))
    return;
  struct text list = TEXT_IN (buffer);
  for (const struct pattern *it = patterns; it; it = it->next)
    if (!it->has_matched)
      {
        text_add (&list, list.length ? "," : "");
        text_add (&list, it->glob);
      }
  if (list.length)
    SAY (NO_MATCH, buffer, " in ", run.program);
  if (failed_library)
    SAY (FAILURE_WORDS);
}

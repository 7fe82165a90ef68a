#include "libmcount/count/chosen_objects.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/glob.h"
#include "libmcount/base/lock.h"
#include "libmcount/base/pages.h"
#include "libmcount/state/run.h"
#include "libmcount/store/notes.h"

#ifdef __x86_64__
#define WAY_OF_COUNT BY_PATCHING
#define NO_COUNT_MATCH "GMON_COUNT: no object matched "
#else
#define WAY_OF_COUNT AT_SYMBOLS
#define NO_COUNT_MATCH "GMON_COUNT: no library matched "
#endif

struct pattern
{
  struct pattern *next;
  const char *glob;
  bool has_matched;
  struct gmon_note *note;
};

static struct choice
{
  const char *setting;
  enum counting_way way;
  const char *no_match;
  struct pattern *patterns;
} choices[] = {
  { run.settings.libcalls, AT_SYMBOLS, "GMON_LIBCALLS: no library matched ",
    NULL },
  { run.settings.count, WAY_OF_COUNT, NO_COUNT_MATCH, NULL },
};

static struct remark
{
  struct remark *next;
  const char *text;
  bool is_said; /* On standard error too.  */
} * remarks;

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

static void
split (struct choice *choice)
{
  char *list = *choice->setting ? keep_string (choice->setting) : NULL;
  for (struct pattern **last = &choice->patterns; list && *list;)
    {
      const char *glob = take_item (&list);
      if (*glob && (*last = keep_bytes (sizeof **last)))
        {
          (*last)->glob = glob;
          last = &(*last)->next;
        }
    }
}

/* A plugin that is loaded again and again gets one remark.  */
static void
add_remark (const char *const *words, bool is_said)
{
  char buffer[512];
  struct text text = TEXT_IN (buffer);
  while (*words)
    text_add (&text, *words++);
  struct remark **last = &remarks;
  for (; *last; last = &(*last)->next)
    if (same_string ((*last)->text, buffer))
      return;
  struct remark *remark = keep_bytes (sizeof *remark);
  if (!remark || !(remark->text = keep_string (buffer)))
    return;
  remark->is_said = is_said;
  STORE (*last, remark);
  signal_set mask = block_signals ();
  if (own_store.header)
    NOTE (remark->text);
  restore_signals (mask);
}

void
chosen_objects_init (void)
{
  for (struct choice *choice = choices; choice < choices + COUNT_OF (choices);
       choice++)
    split (choice);
#ifndef __x86_64__
  if (*run.settings.count)
    add_remark (WORDS ("GMON_COUNT: only x86-64 code can be patched, so calls "
                       "into libraries are counted as with GMON_LIBCALLS"),
                true);
#endif
}

static void
update_note (const struct pattern *pattern)
{
  if (pattern->note && pattern->has_matched)
    STORE (pattern->note->withdrawn, GMON_NOTE_REFUTED);
}

static bool
matches (const struct pattern *pattern, const char *path)
{
  return *path && glob_matches (pattern->glob, base_name (path));
}

bool
is_chosen_object (enum counting_way way, const char *path,
                  const char *other_name)
{
  bool found = false;
  for (struct choice *choice = choices; choice < choices + COUNT_OF (choices);
       choice++)
    for (struct pattern *it = choice->patterns; it; it = it->next)
      if (choice->way == way
          && (matches (it, path) || matches (it, other_name)))
        {
          found = it->has_matched = true;
          update_note (it);
        }
  return found;
}

void
chosen_object_failed (const char *name)
{
  static bool has_failed;
  if (!EXCHANGE (has_failed, true))
    add_remark (WORDS ("GMON_LIBCALLS: cannot count calls into ", name,
                       ": the system refused executable memory or a change to "
                       "its symbols"),
                true);
}

void
chosen_objects_note (const char *const *words)
{
  add_remark (words, false);
}

void
chosen_objects_start_file (void)
{
  for (struct choice *choice = choices; choice < choices + COUNT_OF (choices);
       choice++)
    for (struct pattern *it = choice->patterns; it; it = it->next)
      {
        it->note = NOTE (choice->no_match, it->glob);
        update_note (it);
      }
  for (const struct remark *it = remarks; it; it = it->next)
    NOTE (it->text);
}

static void
report_unmatched (const struct choice *choice)
{
  static char buffer[MAX_SETTING_LENGTH + 1];
  struct text list = TEXT_IN (buffer);
  for (const struct pattern *it = choice->patterns; it; it = it->next)
    if (!it->has_matched)
      {
        text_add (&list, list.length ? "," : "");
        text_add (&list, it->glob);
      }
  if (list.length)
    SAY (choice->no_match, buffer, " in ", run.program);
}

void
chosen_objects_report (void)
{
  static bool is_done;
  if (!run.is_first || EXCHANGE (is_done, true))
    return;
  for (struct choice *choice = choices; choice < choices + COUNT_OF (choices);
       choice++)
    report_unmatched (choice);
  for (const struct remark *it = LOAD (remarks); it; it = LOAD (it->next))
    if (it->is_said)
      SAY (it->text);
}

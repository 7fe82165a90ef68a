#include "libmcount/objects/title.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/text.h"
#include "libmcount/state/run.h"
#include "libmcount/store/store.h"

enum
{
  TITLE_SIZE = 176
};

/* Some servers change their title for each request, so there is one record,
   which is rewritten.  */
static struct gmon_label *label;
static bool is_busy;

void
title_start_file (void)
{
  label = NULL;
  is_busy = false;
}

/* Set TITLE, and return whether it is one.  */
static bool
read_title (struct text *title)
{
  size_t length = 0;
  while (length < TITLE_SIZE - 1 && run.title[length])
    length++;
  while (length && run.title[length - 1] == ' ')
    length--;
  text_add_bytes (title, run.title, length);
  /* dirname, for one, only cuts the program's name short.  */
  return !after_prefix (run.command, title->start);
}

void
title_refresh (void)
{
  char buffer[TITLE_SIZE];
  struct text title = TEXT_IN (buffer);
  if (!run.title || !read_title (&title) || EXCHANGE (is_busy, true))
    return;
  if (label)
    memcpy (label + 1, buffer, title.length + 1);
  else if ((label = store_add (&own_store, sizeof *label + TITLE_SIZE)))
    {
      label->kind = GMON_LABEL_TITLE;
      memcpy (label + 1, buffer, title.length + 1);
      store_publish (&own_store, &label->record, GMON_LABEL);
    }
  STORE (is_busy, false);
}

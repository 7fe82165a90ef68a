#include "libmcount/store/notes.h"

#include "libmcount/base/bytes.h"

#include <sys/stat.h>

enum
{
  LONGEST_WORD = 250,
  LINE_SIZE = 496,
  STANDARD_ERROR = 2
};

static struct stat first_error_file;

static void
join (struct text *line, const char *const *words)
{
  for (; *words; words++)
    {
      size_t length = strlen (*words);
      if (length > LONGEST_WORD)
        text_add (line, "...");
      text_add (line,
                *words + (length > LONGEST_WORD ? length - LONGEST_WORD : 0));
    }
  for (char *at = line->start; *at; at++)
    if ((unsigned char)*at < ' ')
      *at = '?';
}

void
notes_init (void)
{
  SYSCALL (fstat, STANDARD_ERROR, &first_error_file);
}

void
say (const char *const *words)
{
  struct stat now = { 0 };
  if (SYSCALL (fstat, STANDARD_ERROR, &now)
      || now.st_dev != first_error_file.st_dev
      || now.st_ino != first_error_file.st_ino)
    return;
  char buffer[LINE_SIZE];
  struct text line = TEXT_IN (buffer);
  text_add (&line, "libgmonaudit: ");
  join (&line, words);
  buffer[line.length] = '\n';
  long result = SYSCALL (write, STANDARD_ERROR, buffer, line.length + 1);
  if (result == -EPIPE || result == -EFBIG)
    discard_signal (result == -EPIPE ? SIGPIPE : SIGXFSZ);
}

static struct gmon_note *
blank_note (struct store *store)
{
  struct gmon_note *note = store_add (store, sizeof *note + LINE_SIZE);
  if (note)
    {
      note->withdrawn = 1;
      store_publish (store, &note->record, GMON_NOTE);
    }
  return note;
}

static struct gmon_note *
fill_note (struct gmon_note *note, const char *const *words)
{
  if (note)
    {
      struct text line = text_in ((char *)(note + 1), LINE_SIZE);
      join (&line, words);
      STORE (note->withdrawn, 0);
    }
  return note;
}

void
notes_start_file (struct store *store)
{
  store->spare_note = blank_note (store);
}

struct gmon_note *
add_note (struct store *store, const char *const *words)
{
  return fill_note (blank_note (store), words);
}

void
keep_complaint (struct store *store, const char *const *words)
{
  fill_note (EXCHANGE (store->spare_note, NULL), words);
}

void
complain (struct store *store, const char *const *words)
{
  say (words);
  keep_complaint (store, words);
}

#include "gprof-multi/cli/arguments.h"

#include "gprof-multi/support/duration.h"
#include "gprof-multi/support/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum
{
  MAX_FILES = 1000,   /* More can only be files that name each other.  */
  MAX_WORDS = 1 << 20 /* In all files together.  */
};

struct expansion
{
  string_list pending; /* Words yet to be looked at; the next is last.  */
  size_t files;
  size_t words;
};

/* The length of the white space at AT.  Text pasted from a web page or saved
   on Windows brings no-break spaces and byte order marks.  */
static size_t
space_at (const char *at)
{
  static const char *const others[] = { "\xc2\xa0", "\xef\xbb\xbf" };
  for (size_t i = 0; i < COUNT_OF (others); i++)
    if (!strncmp (at, others[i], strlen (others[i])))
      return strlen (others[i]);
  /* A backslash at the end of a line only says that more follows.  */
  return isspace ((unsigned char)*at) || !strcmp (at, "\\");
}

/* Add the word at AT to WORDS; return its end, or NULL for an open quote.  */
static const char *
split_word (const char *at, string_list *words)
{
  VECTOR (char) word = { 0 };
  char quote = 0;
  for (; *at && (quote || !space_at (at)); at++)
    if (*at == '\\' && at[1])
      *VECTOR_ADD (&word) = *++at;
    else if (*at == quote)
      quote = 0;
    else if (!quote && (*at == '"' || *at == '\''))
      quote = *at;
    else
      *VECTOR_ADD (&word) = *at;
  *VECTOR_ADD (&word) = '\0';
  *VECTOR_ADD (words) = word.items;
  return quote ? NULL : at;
}

static bool
split_lines (struct expansion *expansion, const char *path,
             const struct text_lines *text, string_list *words)
{
  for (size_t i = 0; i < text->lines.count; i++)
    for (const char *at = text->lines.items[i]; *at;)
      if (space_at (at))
        at += space_at (at);
      else if (++expansion->words > MAX_WORDS)
        return fail ("%s: over %d arguments", path, MAX_WORDS);
      else if (!(at = split_word (at, words)))
        return fail ("%s:%zu: a quotation mark is not closed", path, i + 1);
  return true;
}

static bool
expand (struct expansion *expansion, const char *path)
{
  if (++expansion->files > MAX_FILES)
    return fail ("%s: over %d argument files; does one name itself?", path,
                 MAX_FILES);
  struct text_lines text;
  string_list words = { 0 };
  bool ok = text_lines_read (&text, path)
            && split_lines (expansion, path, &text, &words);
  while (words.count)
    *VECTOR_ADD (&expansion->pending) = words.items[--words.count];
  free (words.items);
  text_lines_free (&text);
  return ok;
}

/* A word such as @libc.so.6 may be a symspec or a file's own name, so one
   that names no file of arguments stays as it is, as in all of binutils.  */
static bool
names_file (const char *word)
{
  return word[0] == '@' && access (word + 1, F_OK) == 0;
}

bool
arguments_add (string_list *words, const char *word)
{
  struct expansion expansion = { 0 };
  bool ok = true;
  *VECTOR_ADD (&expansion.pending) = xstrdup (word);
  while (ok && expansion.pending.count)
    {
      char *next = expansion.pending.items[--expansion.pending.count];
      if (names_file (next))
        {
          ok = expand (&expansion, next + 1);
          free (next);
        }
      else
        *VECTOR_ADD (words) = next;
    }
  string_list_free (&expansion.pending);
  return ok;
}

/* HH:MM, HH:MM:SS or HH:MM:SS.FRACTION.  */
static bool
parse_clock (const char *text, struct tm *time, double *fraction)
{
  const char *rest = strptime (text, "%H:%M", time);
  if (rest && *rest == ':' && (rest = strptime (rest, ":%S", time))
      && *rest == '.' && isdigit ((unsigned char)rest[1]))
    {
      *fraction = strtod (rest, NULL);
      rest += 1 + strspn (rest + 1, "0123456789");
    }
  return rest && !*rest;
}

bool
parse_moment (const char *text, bool may_be_clock, struct moment *moment)
{
  moment->kind = MOMENT_DURATION;
  if (!may_be_clock || !strchr (text, ':'))
    return parse_duration (text, &moment->seconds);
  struct tm time = { .tm_isdst = -1 };
  double fraction = 0;
  const char *past_date = strptime (text, "%Y-%m-%d", &time);
  if (!parse_clock (past_date ? past_date + (*past_date == 'T') : text, &time,
                    &fraction))
    return false;
  moment->kind = past_date ? MOMENT_DATE : MOMENT_OF_DAY;
  moment->seconds
      = fraction
        + (past_date ? (double)mktime (&time)
                     : (time.tm_hour * 60 + time.tm_min) * 60 + time.tm_sec);
  return true;
}

#include "gprof-multi/support/screen.h"

#include "gprof-multi/support/text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

enum
{
  USUAL_COLUMNS = 80,
  USUAL_ROWS = 24,
  LEAST_COLUMNS = 40,
  MOST_COLUMNS = 1000
};

struct screen
screen_of (int fd)
{
  struct winsize size = { 0 };
  ioctl (fd, TIOCGWINSZ, &size);
  const char *refusal = getenv ("NO_COLOR"), *kind = getenv ("TERM");
  struct screen screen = {
    .is_terminal = isatty (fd),
    .columns = size.ws_col
                   ? MIN (MAX (size.ws_col, LEAST_COLUMNS), MOST_COLUMNS)
                   : USUAL_COLUMNS,
    .rows = size.ws_row ? size.ws_row : USUAL_ROWS,
  };
  screen.has_colour = screen.is_terminal && !(refusal && *refusal) && kind
                      && strcmp (kind, "dumb") != 0;
  return screen;
}

static void
print_within (FILE *out, const struct screen *screen, enum style style,
              const char *text, size_t columns)
{
  static const char *const codes[] = { [STYLE_HEADING] = "\033[1m",
                                       [STYLE_FAINT] = "\033[2m",
                                       [STYLE_HOT] = "\033[31m",
                                       [STYLE_WARNING] = "\033[33m",
                                       [STYLE_SELECTED] = "\033[7m" };
  const char *code
      = screen->has_colour || style == STYLE_SELECTED ? codes[style] : NULL;
  size_t length = text_length_within (text, columns);
  const char *mark = text[length + strspn (text + length, " ")] ? "..." : "";
  if (*mark)
    length = text_length_within (text, columns - strlen (mark));
  while (length && text[length - 1] == ' ')
    length--;
  fprintf (out, "%s%.*s%s%s\n", code ? code : "", (int)length, text, mark,
           code ? "\033[m" : "");
}

void
screen_line (FILE *out, const struct screen *screen, enum style style,
             const char *format, ...)
{
  char text[8 * MOST_COLUMNS];
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (text, sizeof text, format, arguments);
  va_end (arguments);
  print_within (out, screen, style, text, screen->columns);
}

void
screen_text (FILE *out, const struct screen *screen, enum style style,
             const char *text)
{
  print_within (out, screen, style, text,
                screen->is_terminal ? screen->columns : SIZE_MAX);
}

/* Text for a person: within the width of a terminal, and with a little colour
   where that is wanted.  */

#ifndef GPROF_MULTI_SCREEN_H
#define GPROF_MULTI_SCREEN_H

#include "gprof-multi/support/message.h"

#include <stdio.h>

struct screen
{
  bool is_terminal;
  bool has_colour;
  size_t columns; /* At least 40; 80 if there is no terminal to ask.  */
  size_t rows;
};

/* What the descriptor FD leads to, which need not be a terminal.  */
struct screen screen_of (int fd);

enum style
{
  STYLE_PLAIN,
  STYLE_HEADING,
  STYLE_FAINT,
  STYLE_HOT,
  STYLE_WARNING,
  STYLE_SELECTED /* This is no colour, and shows on any terminal.  */
};

/* Print a line of printable text, with "..." for what passes the width.  */
void screen_line (FILE *out, const struct screen *screen, enum style style,
                  const char *format, ...) PRINTF_LIKE (4);

/* The same for TEXT as it is, and without the cut if there is no terminal.  */
void screen_text (FILE *out, const struct screen *screen, enum style style,
                  const char *text);

#endif

/* A child process that answers each line with a line.  It may be asked what
   would take hours or terabytes, so it has limits, and is replaced if it
   dies.  */

#ifndef GPROF_MULTI_LINE_FILTER_H
#define GPROF_MULTI_LINE_FILTER_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/* Zeroed but for SERVE and CONTEXT, it starts when it is first asked.  */
struct line_filter
{
  /* Runs in the child, on its standard input and output.  If it cannot serve,
     it returns false at once.  */
  bool (*serve) (const void *context);
  const void *context;
  bool cannot_serve;
  unsigned deaths;
  pid_t child; /* Or 0.  */
  FILE *stream;
};

/* The answer to LINE, as a new string without its newline; or NULL.  */
char *line_filter_ask (struct line_filter *filter, const char *line);

void line_filter_stop (struct line_filter *filter);

#endif

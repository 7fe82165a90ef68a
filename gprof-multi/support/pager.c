#include "gprof-multi/support/pager.h"

#include "gprof-multi/support/memory.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

enum
{
  SHELL_FOUND_NOTHING = 127
};

/* False if there is no such pager.  */
static bool
run_pager (const char *command, const char *text, size_t size)
{
  /* less is to keep the colours, and to leave the text on the screen.  */
  char *options = xasprintf ("-R %s", getenv ("LESS") ?: "-FX");
  setenv ("LESS", options, true);
  free (options);
  FILE *pager = popen (command, "we"); /* NOLINT(cert-env33-c) */
  if (!pager)
    return false;
  /* The reader may quit early, and Ctrl-C is the pager's to answer.  */
  sighandler_t on_pipe = signal (SIGPIPE, SIG_IGN);
  sighandler_t on_interrupt = signal (SIGINT, SIG_IGN);
  fwrite (text, 1, size, pager);
  int status = pclose (pager);
  signal (SIGPIPE, on_pipe);
  signal (SIGINT, on_interrupt);
  return !WIFEXITED (status) || WEXITSTATUS (status) != SHELL_FOUND_NOTHING;
}

void
page (const char *text, size_t size, size_t rows)
{
  const char *command = getenv ("PAGER");
  size_t lines = 0;
  for (size_t i = 0; i < size && lines < rows; i++)
    lines += text[i] == '\n';
  if (lines < rows || (command && !*command)
      || !run_pager (command ? command : "less 2>/dev/null", text, size))
    fwrite (text, 1, size, stdout);
}

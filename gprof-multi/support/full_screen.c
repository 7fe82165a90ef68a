#include "gprof-multi/support/full_screen.h"

#include "gprof-multi/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <termios.h>
#include <unistd.h>

/* To the other screen, without a cursor and without wrapping; and back.  */
#define TAKE "\033[?1049h\033[?25l\033[?7l"
#define GIVE_BACK "\033[m\033[?7h\033[?25h\033[?1049l"

/* Signal handlers need these, and there is but one terminal.  */
static struct termios usual_modes;
static volatile sig_atomic_t is_taken;
static int usual_errors = -1; /* Standard error, while messages are held.  */

static void
switch_to (const struct termios *modes, const char *codes)
{
  tcsetattr (STDOUT_FILENO, TCSANOW, modes);
  ssize_t ignored = write (STDOUT_FILENO, codes, strlen (codes));
  (void)ignored;
}

static void
take (void)
{
  struct termios modes = usual_modes;
  modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
  modes.c_cc[VMIN] = 1;
  is_taken = true;
  switch_to (&modes, TAKE);
}

static void
give_back (void)
{
  if (is_taken)
    switch_to (&usual_modes, GIVE_BACK);
  is_taken = false;
}

void
full_screen_leave (void)
{
  give_back ();
  if (usual_errors < 0)
    return;
  char text[BUFSIZ];
  ssize_t size = pread (STDERR_FILENO, text, sizeof text, 0);
  dup2 (usual_errors, STDERR_FILENO);
  close (usual_errors);
  usual_errors = -1;
  if (size > 0)
    fwrite (text, 1, (size_t)size, stderr);
}

/* The signal's default action is back, and follows when this returns.  */
static void
on_end (int number)
{
  give_back ();
  raise (number);
}

static void
on_stop (int number)
{
  (void)number;
  int error = errno;
  bool was_taken = is_taken;
  give_back ();
  raise (SIGSTOP);
  if (was_taken)
    take ();
  errno = error;
}

/* It is enough that this ends the wait for a key.  */
static void
on_resize (int number)
{
  (void)number;
}

static bool
ends_process (int number)
{
  static const int others[]
      = { SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH };
  for (size_t i = 0; i < COUNT_OF (others); i++)
    if (number == others[i])
      return false;
  struct sigaction now;
  return sigaction (number, NULL, &now) == 0 && now.sa_handler != SIG_IGN;
}

void
full_screen_forget_messages (void)
{
  if (usual_errors >= 0 && ftruncate (STDERR_FILENO, 0) == 0)
    lseek (STDERR_FILENO, 0, SEEK_SET);
}

static void
hold_messages (void)
{
  int held
      = isatty (STDERR_FILENO) ? memfd_create ("messages", MFD_CLOEXEC) : -1;
  if (held < 0)
    return;
  usual_errors = fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  if (usual_errors >= 0)
    dup2 (held, STDERR_FILENO);
  close (held);
}

void
full_screen_enter (void)
{
  tcgetattr (STDOUT_FILENO, &usual_modes);
  hold_messages ();
  struct sigaction action = { .sa_handler = on_end, .sa_flags = SA_RESETHAND };
  for (int number = 1; number < NSIG; number++)
    if (ends_process (number))
      sigaction (number, &action, NULL);
  sigaction (SIGTSTP, &(struct sigaction){ .sa_handler = on_stop }, NULL);
  signal (SIGWINCH, on_resize);
  atexit (full_screen_leave);
  take ();
}

void
full_screen_draw (const char *text)
{
  struct buffer frame;
  FILE *out = buffer_open (&frame);
  fputs ("\033[H", out);
  while (*text)
    {
      int length = (int)strcspn (text, "\n");
      const char *next = text + length + (text[length] != '\0');
      /* A newline after the last row would scroll the screen.  */
      fprintf (out, "\033[%s%.*s%s", *next ? "K" : "J", length, text,
               *next ? "\n" : "");
      text = next;
    }
  buffer_close (&frame);
  ssize_t ignored = write (STDOUT_FILENO, frame.bytes, frame.size);
  (void)ignored;
  free (frame.bytes);
}

/* The next byte that is typed within MILLISECONDS, or 0.  */
static int
next_byte (int milliseconds)
{
  struct pollfd keys
      = { isatty (STDIN_FILENO) ? STDIN_FILENO : -1, POLLIN, 0 };
  unsigned char byte = 0;
  if (poll (&keys, 1, milliseconds) > 0 && read (STDIN_FILENO, &byte, 1) <= 0)
    return 'q';
  return byte;
}

int
full_screen_key (double seconds)
{
  int key = next_byte ((int)(1000 * seconds) + 1);
  if (key != '\033' || !next_byte (0))
    return key;
  key = next_byte (0);
  return key == 'A' ? KEY_UP : key == 'B' ? KEY_DOWN : KEY_NONE;
}

/* For test programs that check their own behaviour.  */

#ifndef TESTS_EXPECT_H
#define TESTS_EXPECT_H

#include "spend.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(condition) expect (condition, #condition, __LINE__)

INVISIBLE void
expect (int holds, const char *text, int line)
{
  if (!holds)
    {
      fprintf (stderr, "line %d: expected %s\n", line, text);
      _exit (99);
    }
}

INVISIBLE void
expect_success_of (pid_t child)
{
  int status = -1;
  EXPECT (child > 0 && waitpid (child, &status, 0) == child);
  EXPECT (status == 0);
}

/* Tell the test that it may begin.  */
INVISIBLE void
say_ready (void)
{
  puts ("ready");
  fflush (stdout);
}

/* Set and return an alternate stack that holds a signal, and little more.  */
INVISIBLE void *
use_small_signal_stack (void)
{
  static char memory[24 << 10];
  stack_t stack = { memory, 0, sizeof memory };
  EXPECT (!sigaltstack (&stack, NULL));
  return memory;
}

/* The first argument names what a program is to do.  */
struct scene
{
  const char *name;
  void (*play) (void);
};

/* The arguments after that.  */
static __attribute__ ((unused)) char **scene_arguments;
static __attribute__ ((unused)) char *own_path;

#define SCENE(name)                                                           \
  {                                                                           \
#name, name                                                               \
  }

#define MAIN_OF_SCENES(...)                                                   \
  int main (int argc, char **argv)                                            \
  {                                                                           \
    static const struct scene scenes[] = { __VA_ARGS__, { NULL, NULL } };     \
    const struct scene *scene = scenes;                                       \
    EXPECT (argc > 1);                                                        \
    own_path = argv[0];                                                       \
    scene_arguments = argv + 2;                                               \
    while (scene->name && strcmp (scene->name, argv[1]) != 0)                 \
      scene++;                                                                \
    EXPECT (scene->name != NULL);                                             \
    scene->play ();                                                           \
    return 0;                                                                 \
  }

#endif

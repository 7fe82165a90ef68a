#include "gprof-multi/load/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void
inputs_add_path (struct inputs *inputs, const char *path)
{
  const char *name = *VECTOR_ADD (&inputs->names) = xstrdup (path);
  *VECTOR_ADD (&inputs->profiles)
      = (struct input){ .name = name, .spool = -1 };
}

void
inputs_free (struct inputs *inputs)
{
  for (size_t i = 0; i < inputs->profiles.count; i++)
    if (inputs->profiles.items[i].spool >= 0)
      close (inputs->profiles.items[i].spool);
  free (inputs->profiles.items);
  string_list_free (&inputs->names);
}

int
input_open (const struct input *input)
{
  int fd = input->spool >= 0 ? fcntl (input->spool, F_DUPFD_CLOEXEC, 0)
           : strcmp (input->name, "-")
               ? open (input->name, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
               : fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  if (fd < 0)
    fail ("%s: %s", input->name, strerror (errno));
  return fd;
}

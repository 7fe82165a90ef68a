/* A server whose workers write their titles over their arguments.  One of them
   exits and the other is killed.  */

#include "work.h"

int
main (int argc, char **argv)
{
  EXPECT (argc == 2);
  size_t room = argv[1] + strlen (argv[1]) - argv[0];
  for (int is_killed = 0; is_killed < 2; is_killed++)
    if (!fork ())
      {
        strncpy (argv[0], is_killed ? "server: cache" : "server: worker",
                 room);
        work (0.05);
        if (is_killed)
          raise (SIGKILL);
        return 0;
      }
  while (wait (NULL) > 0)
    continue;
}

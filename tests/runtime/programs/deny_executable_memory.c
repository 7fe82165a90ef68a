/* Run a command that may make no memory executable, as systemd's
   MemoryDenyWriteExecute does.  */

#include <sys/prctl.h>
#include <unistd.h>

enum
{
  SET_MDWE = 65,
  REFUSE_EXEC_GAIN = 1
};

int
main (int argc, char **argv)
{
  if (argc > 1 && !prctl (SET_MDWE, REFUSE_EXEC_GAIN, 0L, 0L, 0L))
    execvp (argv[1], argv + 1);
  return 1;
}

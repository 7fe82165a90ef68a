/* C++ names, by the demangler of the system's C++ library.

   A mangled name refers back to its own parts, so one of 200 bytes can stand
   for terabytes, and the demangler cannot be told to stop.  Names that could
   grow so are demangled in a child process with a limit on its CPU time.  */

#include "gprof-multi/object/demangle.h"

#include "gprof-multi/support/memory.h"
#include "gprof-multi/support/prefix.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  MAX_NAME_SIZE = 65536,
  SAFE_NAME_SIZE = 512,
  SAFE_REFERENCES = 8, /* Each can at most double the result.  */
  CHILD_MICROSECONDS = 100000,
  MAX_CHILDREN = 10 /* After that many have died, risky names stay mangled.  */
};

struct demangler
{
  bool has_looked;
  char *(*run) (const char *name, char *buffer, size_t *size, int *status);
  unsigned children_started;
  pid_t child; /* Or 0.  */
  int socket;
  char message[MAX_NAME_SIZE + 1];
};

struct demangler *
demangler_new (void)
{
  return xcalloc (1, sizeof (struct demangler));
}

static void
stop_child (struct demangler *demangler)
{
  if (!demangler->child)
    return;
  shutdown (demangler->socket, SHUT_RDWR);
  close (demangler->socket);
  TEMP_FAILURE_RETRY (waitpid (demangler->child, NULL, 0));
  demangler->child = 0;
}

void
demangler_free (struct demangler *demangler)
{
  if (demangler)
    stop_child (demangler);
  free (demangler);
}

/* The library stays loaded: libstdc++ does not free what it allocates when it
   starts.  */
static bool
load_library (struct demangler *demangler)
{
  static const char *const libraries[]
      = { "libstdc++.so.6", "libc++abi.so.1" };
  if (demangler->has_looked)
    return demangler->run;
  demangler->has_looked = true;
  for (size_t i = 0; i < COUNT_OF (libraries) && !demangler->run; i++)
    {
      void *library = dlopen (libraries[i], RTLD_LAZY);
      demangler->run = library ? dlsym (library, "__cxa_demangle") : NULL;
    }
  if (!demangler->run)
    warning ("C++ names are left mangled; install %s", libraries[0]);
  return demangler->run;
}

static char *
demangle_here (const struct demangler *demangler, const char *name)
{
  int status;
  return demangler->run (name, NULL, NULL, &status);
}

static bool
send_text (int socket, const char *text)
{
  size_t size = strlen (text) + 1;
  return size <= MAX_NAME_SIZE
         && TEMP_FAILURE_RETRY (send (socket, text, size, MSG_NOSIGNAL)) > 0;
}

static bool
receive_text (int socket, char *text)
{
  return TEMP_FAILURE_RETRY (recv (socket, text, MAX_NAME_SIZE, 0)) > 0;
}

/* Answer each name, with "" for a failure, or die trying.  */
static _Noreturn void
serve (struct demangler *demangler, int socket)
{
  const struct itimerval limit = { .it_value.tv_usec = CHILD_MICROSECONDS };
  const struct rlimit no_core = { 0, 0 };
  sigset_t none;
  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &none, NULL);
  signal (SIGVTALRM, SIG_DFL);
  setrlimit (RLIMIT_CORE, &no_core);
  while (receive_text (socket, demangler->message)
         && setitimer (ITIMER_VIRTUAL, &limit, NULL) == 0)
    {
      char *result = demangle_here (demangler, demangler->message);
      if (!send_text (socket, result ? result : ""))
        break;
      free (result);
    }
  _exit (EXIT_SUCCESS);
}

static bool
start_child (struct demangler *demangler)
{
  int sockets[2];
  if (demangler->children_started == MAX_CHILDREN
      || socketpair (AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
    return false;
  demangler->children_started++;
  pid_t child = fork ();
  if (child <= 0)
    close (sockets[0]);
  if (child == 0)
    serve (demangler, sockets[1]);
  close (sockets[1]);
  demangler->socket = sockets[0];
  demangler->child = child > 0 ? child : 0;
  return child > 0;
}

static char *
demangle_in_child (struct demangler *demangler, const char *name)
{
  if (!demangler->child && !start_child (demangler))
    return NULL;
  if (send_text (demangler->socket, name)
      && receive_text (demangler->socket, demangler->message))
    return *demangler->message ? xstrdup (demangler->message) : NULL;
  stop_child (demangler);
  return NULL;
}

/* Without parsing, this errs on the side of caution.  A reference is S or T,
   digits in base 36, and "_".  "Dp" and "sp" repeat a pattern.  */
static bool
could_explode (const char *name)
{
  unsigned references = 0;
  if (strlen (name) > SAFE_NAME_SIZE || strstr (name, "Dp")
      || (strstr (name, "sp") && strpbrk (name, "IJ")))
    return true;
  for (const char *at = name; (at = strpbrk (at, "ST")); at++)
    references
        += at[strspn (at, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")] == '_';
  return references > SAFE_REFERENCES;
}

/* The demangler would take any other name for a type: "f" for float.  */
static bool
is_mangled (const char *name)
{
  return past_prefix (name, "_Z") || past_prefix (name, "_GLOBAL__I_")
         || past_prefix (name, "_GLOBAL__D_");
}

char *
demangle (struct demangler *demangler, const char *name)
{
  if (!is_mangled (name) || !load_library (demangler))
    return NULL;
  size_t length = strcspn (name, "@");
  if (length >= MAX_NAME_SIZE)
    return NULL;
  char *stem = xasprintf ("%.*s", (int)length, name);
  char *result = could_explode (stem) ? demangle_in_child (demangler, stem)
                                      : demangle_here (demangler, stem);
  free (stem);
  if (!result || !name[length])
    return result;
  char *with_suffix = xasprintf ("%s%s", result, name + length);
  free (result);
  return with_suffix;
}

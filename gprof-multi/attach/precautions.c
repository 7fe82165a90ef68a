#include "gprof-multi/attach/precautions.h"

#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"

#include <signal.h>

/* That of the one recorder that a process has at a time.  */
static const struct roster *roster_for_faults;

/* Someone has cut short a profile or a mapped object.  What is lost of an
   object reads as zeros, which its readers survive.  */
static void
survive_cut_file (int number, siginfo_t *info, void *context)
{
  (void)context;
  const struct roster *roster = roster_for_faults;
  for (size_t i = 0; roster && i < roster->targets.count; i++)
    if (store_survive_fault (&roster->targets.items[i]->store, info->si_addr))
      return;
  uintptr_t page = (uintptr_t)info->si_addr & -startup.page_size;
  if (info->si_code <= 0 || !pages_replace ((void *)page, startup.page_size))
    {
      signal (number, SIG_DFL);
      raise (number);
    }
}

struct rlimit
raise_limit (int resource)
{
  struct rlimit before;
  getrlimit (resource, &before);
  setrlimit (resource, &(struct rlimit){ before.rlim_max, before.rlim_max });
  return before;
}

void
prepare_process (const struct roster *roster)
{
  roster_for_faults = roster;
  raise_limit (RLIMIT_NOFILE);
  signal (SIGXFSZ, SIG_IGN);
  sigaction (SIGBUS,
             &(struct sigaction){ .sa_sigaction = survive_cut_file,
                                  .sa_flags = SA_SIGINFO },
             NULL);
  sigset_t bus;
  sigemptyset (&bus);
  sigaddset (&bus, SIGBUS);
  sigprocmask (SIG_UNBLOCK, &bus, NULL);
}

void
forget_roster (void)
{
  roster_for_faults = NULL;
}

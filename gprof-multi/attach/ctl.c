#include "gprof-multi/attach/ctl.h"

#include "gprof-multi/attach/interrupts.h"
#include "gprof-multi/attach/switches.h"
#include "gprof-multi/support/duration.h"
#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/output.h"

#include <getopt.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#define TRY_HELP "; try 'gprof-multi ctl --help'"

struct request
{
  const char *verb;
  const char *operand;
  int64_t ns; /* 0 without --for.  */
  bool help;
};

static bool
print_help (void)
{
  struct output output;
  output_open (&output, NULL);
  fputs (
      "Usage: gprof-multi ctl on|off|status [--for=TIME] [PROFILE|FOLDER]\n"
      "Turn recording on or off in every process of a live run, those that\n"
      "start later too, or list the processes.  A folder, by default the\n"
      "current one, stands for its latest live run.\n\n"
      "      --for=TIME\n          switch back after " DURATION_EXAMPLES
      ", or at Ctrl-C\n"
      "  -h, --help\n          print this text\n",
      output.stream);
  return output_close (&output, true);
}

static bool
read_request (struct request *request, int argc, char **argv)
{
  static const struct option options[]
      = { { "for", required_argument, NULL, 'f' },
          { "help", no_argument, NULL, 'h' },
          { 0 } };
  for (int option;
       (option = getopt_long (argc, argv, ":h", options, NULL)) != -1;)
    if (option == 'h')
      return request->help = true;
    else if (option != 'f')
      return fail (option == ':' ? "ctl: %s needs a value" TRY_HELP
                                 : "ctl: %s is an unknown option" TRY_HELP,
                   argv[optind - 1]);
    else if (!read_time_limit ("ctl", optarg, &request->ns))
      return false;

  if (optind < argc)
    request->verb = argv[optind++];
  const char *verb = request->verb;
  request->operand = optind < argc ? argv[optind++] : ".";
  if (strcmp (verb, "on") != 0 && strcmp (verb, "off") != 0
      && strcmp (verb, "status") != 0)
    return fail ("ctl: say on, off or status" TRY_HELP);
  if (optind < argc)
    return fail (
        "ctl: give one profile or folder; it stands for its whole run");
  return !request->ns || strcmp (verb, "status") != 0
         || fail ("ctl: --for goes with on or off");
}

static const char *
state_of (const struct process_head *head)
{
  bool is_on = is_switched_on (&head->process, &head->position);
  if (is_on != is_switched_on (&head->process, NULL))
    return is_on ? "on (pending)" : "off (pending)";
  return is_on ? "on" : "off";
}

static bool
print_status (const struct live_run *run)
{
  struct output output;
  int width = (int)strlen ("profile");
  for (size_t i = 0; i < run->processes.count; i++)
    if (run->processes.items[i].head.is_live
        && (int)strlen (run->processes.items[i].path) > width)
      width = (int)strlen (run->processes.items[i].path);
  output_open (&output, NULL);
  fprintf (output.stream, "%8s  %-13s  %-*s  command\n", "pid", "recording",
           width, "profile");
  for (size_t i = 0; i < run->processes.count; i++)
    {
      const struct switched_process *process = &run->processes.items[i];
      if (!process->head.is_live)
        continue;
      char *path = escape_text (process->path, ""),
           *command = escape_text (process->head.command, "");
      fprintf (output.stream, "%8" PRIu32 "  %-13s  %-*s  %s\n",
               process->head.process.pid, state_of (&process->head), width,
               path, command);
      free (path);
      free (command);
    }
  return output_close (&output, true);
}

static bool
switch_for (struct live_run *run, bool on, int64_t ns)
{
  struct pollfd interrupts = { .fd = watch_interrupts (), .events = POLLIN };
  if (interrupts.fd < 0)
    return false;
  bool ok = live_run_switch (run, on);
  if (ok)
    ppoll (&interrupts, 1,
           &(struct timespec){ ns / 1000000000, ns % 1000000000 }, NULL);
  return ok && live_run_switch (run, !on);
}

static bool
obey (const struct request *request)
{
  struct live_run run;
  bool on = !strcmp (request->verb, "on");
  bool ok = live_run_find (&run, request->operand)
            && (!strcmp (request->verb, "status") ? print_status (&run)
                : request->ns ? switch_for (&run, on, request->ns)
                              : live_run_switch (&run, on));
  live_run_free (&run);
  return ok;
}

int
ctl_main (int argc, char **argv)
{
  struct request request = { .verb = "" };
  if (!read_request (&request, argc, argv))
    return EXIT_USAGE;
  return (request.help ? print_help () : obey (&request)) ? EXIT_SUCCESS
                                                          : EXIT_FAILURE;
}

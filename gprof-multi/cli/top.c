#include "gprof-multi/cli/top.h"

#include "gprof-multi/cli/command_line.h"
#include "gprof-multi/cli/prepare.h"
#include "gprof-multi/cli/top_target.h"
#include "gprof-multi/load/watch.h"
#include "gprof-multi/load/window.h"
#include "gprof-multi/report/top_screen.h"
#include "gprof-multi/support/full_screen.h"
#include "gprof-multi/support/output.h"

#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

/* Seconds between two loads, unless loading would then take more than
   MOST_CPU of a core.  */
#define PERIOD 1.0
#define MOST_CPU 0.04

enum
{
  /* A load may fail by chance, as when a file is removed meanwhile.  */
  MOST_FAILURES = 3
};

struct top
{
  struct options *options;
  const char *name; /* What the user called the target.  */
  struct watch watch;
  double loaded_at;
  double cost;     /* The CPU time of the last load.  */
  double interval; /* Until the next.  */
  struct subject shown;
  double period; /* Of SHOWN; 0 until there is one.  */
  size_t processes;
  struct top_view view;
};

static double
seconds_on (clockid_t clock)
{
  struct timespec time;
  clock_gettime (clock, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Read what is new.  While the view is paused that is dropped, so that the
   screen always shows one period.  False after a message.  */
static bool
refresh (struct top *top)
{
  struct inputs inputs;
  struct subject fresh = { 0 };
  double before = top->loaded_at;
  double cpu_before = seconds_on (CLOCK_PROCESS_CPUTIME_ID);
  top->loaded_at = seconds_on (CLOCK_MONOTONIC);
  watch_inputs (&top->watch, &inputs);
  bool has_news = inputs.profiles.count;
  bool ok = !has_news || subject_load (&fresh, &inputs, top->options);
  inputs_free (&inputs);
  if (ok && has_news && !(top->view.is_paused && top->period > 0))
    {
      subject_free (&top->shown);
      top->shown = fresh;
      top->period = top->loaded_at - before;
      top->processes = top->watch.live;
    }
  else
    subject_free (&fresh);
  /* One dear load, such as the first, which reads symbols, changes nothing. */
  double cost = seconds_on (CLOCK_PROCESS_CPUTIME_ID) - cpu_before;
  top->interval = MAX (PERIOD, MIN (cost, top->cost) / MOST_CPU);
  top->cost = cost;
  return ok;
}

static void
print_screen (FILE *out, struct top *top, const struct screen *screen)
{
  struct sheet sheet = sheet_new (out, screen, &top->shown.profile);
  sheet.has_full_names = top->options->report.has_full_names;
  if (top->period > 0)
    print_top (&sheet, &top->view, top->name, top->processes, top->period);
  else
    fputs ("Watching the first second...\n", out);
  sheet_free (&sheet);
}

static void
draw (struct top *top)
{
  struct screen screen = screen_of (STDOUT_FILENO);
  struct buffer text;
  print_screen (buffer_open (&text), top, &screen);
  buffer_close (&text);
  full_screen_draw (text.bytes);
  free (text.bytes);
}

/* False if KEY asks to quit.  */
static bool
obey (struct top_view *view, int key)
{
  view->move
      += (key == KEY_DOWN || key == 'j') - (key == KEY_UP || key == 'k');
  view->is_paused ^= key == 'p' || key == ' ';
  view->shows_callers ^= key == 'c' || key == '\n';
  if (key == 's')
    {
      enum function_order last = view->has_calls ? BY_CALLS : BY_TOTAL;
      view->order = view->order == last ? BY_SELF : view->order + 1;
      free (view->selected);
      view->selected = NULL;
    }
  return key != 'q' && key != 'Q' && key != '\033';
}

static bool
show_live (struct top *top)
{
  bool goes_on = true;
  unsigned failures = 0;
  full_screen_enter ();
  while (failures < MOST_FAILURES && goes_on && top->watch.live)
    {
      draw (top);
      double left
          = top->loaded_at + top->interval - seconds_on (CLOCK_MONOTONIC);
      if (left > 0)
        goes_on = obey (&top->view, full_screen_key (left));
      else
        {
          full_screen_forget_messages ();
          failures = refresh (top) ? 0 : failures + 1;
        }
    }
  full_screen_leave ();
  if (goes_on && !top->watch.live)
    puts ("The run has ended.");
  return failures < MOST_FAILURES;
}

static bool
show_once (struct top *top)
{
  struct screen screen = screen_of (STDOUT_FILENO);
  usleep ((useconds_t)(PERIOD * 1e6));
  if (!refresh (top))
    return false;
  struct output output;
  output_open (&output, NULL);
  print_screen (output.stream, top, &screen);
  return output_close (&output, true);
}

static bool
follow (struct options *options)
{
  char *operand = options->operands.count ? options->operands.items[0] : ".";
  struct top top = { .options = options, .name = operand, .interval = PERIOD };
  struct top_target target;
  options->watch = &top.watch;
  bool ok = top_target_open (&target, operand)
            && watch_start (&top.watch, target.path,
                            target.has_ancestor ? &target.ancestor : NULL);
  if (ok && !top.watch.live)
    ok = fail ("%s: no running process is recorded there; for a run that has "
               "ended, leave out 'top'",
               operand);
  top.loaded_at = seconds_on (CLOCK_MONOTONIC);
  ok = ok && (isatty (STDOUT_FILENO) ? show_live : show_once) (&top);
  subject_free (&top.shown);
  watch_free (&top.watch);
  top_target_close (&target);
  free (top.view.selected);
  options->watch = NULL;
  return ok;
}

static const char help[]
    = "Usage: gprof-multi top [OPTION]... [PID|PROFILE|FOLDER]\n"
      "Show the busiest functions of the last second, live.  FOLDER is the\n"
      "current one unless given.  PID stands for its descendants too, and is\n"
      "attached to unless it is being recorded.  Into a pipe, print one "
      "screen.\n"
      "\n"
      "Options, as for a report:\n"
      "      --object=GLOB, --thread=GLOB, --process=GLOB, --hide-inlines,\n"
      "      --object-path=DIR[:DIR], --full-names, --no-demangle, -h, "
      "--help\n"
      "\n"
      "Keys:\n"
      "  s         sort by self time, total time or calls\n"
      "  up, down  select a function\n"
      "  c, Enter  show or hide its callers\n"
      "  p, Space  pause or go on\n"
      "  q, Esc    quit\n";

static bool
check_options (const struct options *options)
{
  const struct report_request *report = &options->report;
  if (options->operands.count > 1)
    return fail ("top follows one process, profile or folder");
  return !(options->output || options->format->write != write_text
           || options->has_gprof_options || options->sum
           || options->old_files.count || options->base_files.count
           || stretch_is_asked (&options->stretch) || report->listed.count
           || report->disassembled.count || report->show_threads
           || report->show_processes || report->object_graph)
         || fail ("top has one view; such options are for a report");
}

int
top_main (int argc, char **argv)
{
  struct options options;
  int status = EXIT_USAGE;
  if (!options_parse (&options, argc, argv) || !check_options (&options))
    fputs ("Try 'gprof-multi top --help' for more information.\n", stderr);
  else if (options.help)
    status = fputs (help, stdout) < 0 ? EXIT_BAD_INPUT : EXIT_SUCCESS;
  else
    {
      options.report.wants_detail = options.report.has_sections = false;
      if (options.inlines == INLINES_DEFAULT)
        options.inlines = INLINES_SHOWN;
      status = follow (&options) ? EXIT_SUCCESS : EXIT_BAD_INPUT;
    }
  options_free (&options);
  return status;
}

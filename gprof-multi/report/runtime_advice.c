#include "gprof-multi/report/runtime_advice.h"

#include "gprof-multi/analysis/summary.h"
#include "gprof-multi/support/path.h"

#include <fnmatch.h>
#include <string.h>

/* How to have a runtime list the code that it generates.  */
static const struct generator
{
  const char *object; /* A pattern for a file of the runtime.  */
  const char *sign;   /* It is in a command that has the flag.  */
  const char *step;
} generators[] = {
  { "node", "--perf-", "start node with --perf-basic-prof" },
  { "nodejs", "--perf-", "start node with --perf-basic-prof" },
  { "libnode.so*", "--perf-", "start node with --perf-basic-prof" },
  { "libjvm.so", "+DumpPerfMapAtExit",
    "start java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit "
    "-XX:+PreserveFramePointer" },
  { "libcoreclr.so", "PerfMapEnabled", "set DOTNET_PerfMapEnabled=1" },
};

bool
has_object (const struct profile *profile, const char *path)
{
  for (size_t i = 0; i < profile->objects.count; i++)
    if (!strcmp (profile->objects.items[i].path, path))
      return true;
  return false;
}

bool
has_note_on (const struct profile *profile, const char *topic)
{
  for (size_t i = 0; i < profile->quality.notes.count; i++)
    if (strstr (profile->quality.notes.items[i], topic))
      return true;
  return false;
}

/* The first object whose file's name matches PATTERN, or NULL.  */
static const struct profile_object *
object_like (const struct profile *profile, const char *pattern)
{
  for (size_t i = 0; i < profile->objects.count; i++)
    if (fnmatch (pattern, path_end (profile->objects.items[i].path, 1), 0)
        == 0)
      return &profile->objects.items[i];
  return NULL;
}

static bool
commands_have (const struct profile *profile, const char *text)
{
  for (size_t i = 0; i < profile->processes.count; i++)
    if (strstr (profile->processes.items[i].command, text))
      return true;
  return false;
}

/* The greatest total share of a function whose symbol starts with PREFIX.  */
static double
share_under (const struct profile *profile, const char *prefix)
{
  double most = 0;
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *it = &profile->functions.items[i];
      if (it->total_seconds > most
          && !strncmp (it->symbol, prefix, strlen (prefix)))
        most = it->total_seconds;
    }
  return percent (most, profile->run_seconds);
}

static void
advise_on_python (string_list *advice, const struct profile *profile)
{
  if (share_under (profile, "_PyEval_EvalFrame") < MUCH
      || has_object (profile, GMON_PYTHON_PATH)
      || share_under (profile, "py::") > 0 || has_note_on (profile, "Python"))
    return;
  *VECTOR_ADD (advice) = xstrdup (
      profile->quality.sources & GMON_SOURCE_OUTSIDE
          ? "for Python's functions and lines, start it with 'gprof-multi run "
            "--python'"
          : "for Python's functions and lines, record with --python");
}

/* Return whether the advice names a runtime's flags.  */
static bool
advise_on_generated_code (string_list *advice, const struct profile *profile)
{
  const struct profile_object *unknown = object_like (profile, "<unknown>");
  double share
      = unknown ? percent (unknown->self_seconds, profile->run_seconds) : 0;
  if (share < MUCH)
    return false;
  const struct generator *it = generators, *end = it + COUNT_OF (generators);
  while (it < end && !object_like (profile, it->object))
    it++;
  bool was_asked = it < end && commands_have (profile, it->sign);
  const char *step
      = has_object (profile, GMON_JIT_PATH)
            ? "the runtime's perf map does not list it"
        : was_asked ? "the runtime's perf map was not there to be read"
        : it < end  ? it->step
                    : "have its runtime write a perf map or a jitdump file";
  *VECTOR_ADD (advice)
      = xasprintf ("%.0f%% in generated code has no names: %s", share, step);
  return it < end && step == it->step;
}

void
advise_on_runtimes (string_list *advice, const struct profile *profile)
{
  advise_on_python (advice, profile);
  if (!advise_on_generated_code (advice, profile)
      && object_like (profile, "libjvm.so")
      && share_under (profile, "<cut>") >= MUCH
      && !commands_have (profile, "+PreserveFramePointer"))
    *VECTOR_ADD (advice) = xstrdup (
        "for whole stacks, start java with -XX:+PreserveFramePointer");
}

bool
is_go_program (const struct profile *profile)
{
  return share_under (profile, "runtime.main")
             + share_under (profile, "runtime.goexit")
         >= MUCH;
}

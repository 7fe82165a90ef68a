/* The JSON report.  docs/reports.md describes each field.  */

#include "gprof-multi/report/json.h"

#include "gprof-multi/report/diff.h"
#include "gprof-multi/report/formats.h"
#include "gprof-multi/report/object_graph.h"
#include "gprof-multi/report/ranks.h"

#include <inttypes.h>

static void
put_quality (struct json *json, const struct profile *profile,
             const struct summary *summary)
{
  const struct quality *quality = &profile->quality;
  json_open (json, "quality", '{');
  json_string (json, "clock", clock_name (quality->clock));
  json_open (json, "sources", '[');
  for (const struct source_name *it = source_names; it->source; it++)
    if (quality->sources & it->source)
      json_string (json, NULL, it->key);
  json_close (json, ']');
  json_bool (json, "perf_refused",
             quality->sources & GMON_SOURCE_PERF_REFUSED);
  json_count (json, "hz_asked", quality->hz_asked);
  json_number (json, "hz_reached", summary->hz_reached);
  json_count (json, "lost_samples", quality->lost_samples);
  json_number (json, "lost_seconds", quality->lost_seconds);
  json_count (json, "lost_calls", quality->lost_calls);
  json_number (json, "unsampled_seconds", quality->unsampled_seconds);
  json_number (json, "whole_stacks", summary->whole_share);
  json_open (json, "cut_stacks", '{');
  json_count (json, "no_rule", quality->samples_by_end[GMON_WALK_NO_RULE]);
  json_count (json, "bad_read", quality->samples_by_end[GMON_WALK_BAD_READ]);
  json_count (json, "too_deep", quality->samples_by_end[GMON_WALK_TOO_DEEP]);
  json_close (json, '}');
  json_bool (json, "paused", quality->was_paused);
  json_count (json, "runs", summary->runs);
  json_open (json, "notes", '[');
  for (size_t i = 0; i < quality->notes.count; i++)
    json_string (json, NULL, quality->notes.items[i]);
  json_close (json, ']');
  json_close (json, '}');
}

static void
put_process (struct json *json, const struct profile_process *process)
{
  static const char *const ends[] = {
    [END_EXITED] = "exited",     [END_EXECED] = "exec",
    [END_SNAPSHOT] = "snapshot", [END_STILL_RUNNING] = "running",
    [END_ABNORMAL] = "abnormal", [END_DETACHED] = "detached",
  };
  json_open (json, NULL, '{');
  json_count (json, "pid", process->pid);
  json_count (json, "parent", process->parent);
  json_count_if (json, "rank", process->rank >= 0, (uint64_t)process->rank);
  json_string (json, "host", process->host);
  json_string (json, "command", process->command);
  json_string (json, "title", process->title);
  json_string (json, "file", process->file);
  json_string (json, "end", ends[process->end]);
  json_count (json, "samples", process->samples);
  json_number (json, "seconds", process->seconds);
  json_number (json, "kernel_seconds", process->kernel_seconds);
  json_close (json, '}');
}

static void
put_thread (struct json *json, const struct profile_thread *thread)
{
  json_open (json, NULL, '{');
  json_count (json, "process", thread->process);
  json_count_if (json, "tid", thread->tid, thread->tid);
  json_string (json, "name", thread->name);
  json_count (json, "samples", thread->samples);
  json_number (json, "seconds", thread->seconds);
  json_number (json, "kernel_seconds", thread->kernel_seconds);
  json_number (json, "blocked_seconds", thread->blocked_seconds);
  json_number (json, "runnable_seconds", thread->runnable_seconds);
  json_close (json, '}');
}

static void
put_object (struct json *json, const struct object_row *row)
{
  const struct profile_object *object = row->object;
  json_open (json, NULL, '{');
  json_string (json, "path", object->path);
  json_string (json, "real_path",
               object->real_path ? object->real_path : object->path);
  json_string (json, "label", object->label);
  json_bool (json, "executable", object->is_executable);
  json_bool (json, "found", object->is_found);
  json_bool (json, "instrumented", object->instrumented);
  json_count_if (json, "calls", row->counted, row->calls);
  json_number (json, "self_seconds", object->self_seconds);
  json_number (json, "total_seconds", object->total_seconds);
  json_number (json, "kernel_seconds", object->kernel_seconds);
  if (object->coverage.functions)
    {
      json_open (json, "coverage", '{');
      json_count (json, "functions", object->coverage.functions);
      json_count (json, "counted", object->coverage.counted);
      json_number (json, "undescribed", object->coverage.undescribed);
      json_close (json, '}');
    }
  else
    json_null (json, "coverage");
  json_close (json, '}');
}

static void
put_function (struct json *json, const struct profile *profile, uint32_t id)
{
  static const char *const countings[] = {
    [NOT_COUNTED] = NULL,
    [COUNTED] = "all",
    [COUNTED_AT_SYMBOL] = "dynamic_symbol",
  };
  const struct function *function = &profile->functions.items[id];
  const struct profile_object *object
      = &profile->objects.items[function->object];
  char address[sizeof "0x" + 16];
  snprintf (address, sizeof address, "0x%" PRIx64, function->address);

  json_open (json, NULL, '{');
  json_count (json, "id", id);
  json_string (json, "name", function->name);
  json_string (json, "object", object->path);
  json_count_if (json, "calls", function->counting, function->calls);
  json_number (json, "self_seconds", function->self_seconds);
  json_number (json, "total_seconds", function->total_seconds);
  json_string (json, "file", function->declared.file);
  json_count_if (json, "line", function->declared.file,
                 function->declared.line);
  json_string (json, "label", function->label);
  json_string (json, "address",
               object->is_pseudo || object->is_named || !function->has_code
                   ? NULL
                   : address);
  json_string (json, "counted", countings[function->counting]);
  json_number (json, "kernel_seconds", function->kernel_seconds);
  json_bool (json, "inlined", function->is_inlined);
  json_close (json, '}');
}

static void
put_arc (struct json *json, const struct arc *arc)
{
  json_open (json, NULL, '{');
  json_count (json, "caller", arc->caller);
  json_count (json, "callee", arc->callee);
  json_count_if (json, "calls", arc->counted, arc->calls);
  json_number (json, "seconds", arc->seconds);
  json_number (json, "self_seconds", arc->self_seconds);
  json_close (json, '}');
}

void
json_put_run (struct json *json, const struct profile *profile,
              const struct summary *summary)
{
  if (profile->is_classic)
    json_null (json, "quality");
  else
    put_quality (json, profile, summary);
  json_open (json, "processes", '[');
  for (size_t i = 0; i < profile->processes.count; i++)
    put_process (json, &profile->processes.items[i]);
  json_close (json, ']');
  json_open (json, "threads", '[');
  for (size_t i = 0; i < profile->threads.count; i++)
    put_thread (json, &profile->threads.items[i]);
  json_close (json, ']');
}

/* <outside> is left out: a program that asks for an object gets that alone. */
static void
put_code (struct json *json, const struct profile *profile,
          const struct summary *summary)
{
  uint32_t outside = profile->is_narrowed ? profile->outside : NO_INDEX;
  json_open (json, "objects", '[');
  for (size_t i = 0; i < summary->objects.count; i++)
    put_object (json, &summary->objects.items[i]);
  json_close (json, ']');
  json_open (json, "functions", '[');
  for (uint32_t i = 0; i < profile->functions.count; i++)
    if (i != outside)
      put_function (json, profile, i);
  json_close (json, ']');
  json_open (json, "arcs", '[');
  for (size_t i = 0; i < profile->arcs.count; i++)
    if (profile->arcs.items[i].caller != outside)
      put_arc (json, &profile->arcs.items[i]);
  json_close (json, ']');
}

bool
write_json (FILE *out, const struct subject *subject,
            const struct report_request *request)
{
  const struct profile *profile = &subject->profile;
  (void)request;
  struct json json = { .out = out };
  struct summary summary = summarize (profile);
  json_open (&json, NULL, '{');
  json_number (&json, "seconds", profile->seconds);
  json_count (&json, "samples", profile->samples);
  json_number (&json, "run_seconds", profile->run_seconds);
  json_number (&json, "kernel_seconds", profile->kernel_seconds);
  json_bool (&json, "estimated", profile->is_classic);
  json_put_run (&json, profile, &summary);
  put_code (&json, profile, &summary);
  put_object_graph (&json, "object_arcs", profile);
  if (subject->ranks)
    put_ranks (&json, "ranks", profile, subject->ranks);
  if (subject->diff)
    put_diff (&json, "diff", subject->diff);
  json_close (&json, '}');
  summary_free (&summary);
  return true;
}

#include "gprof-multi/load/runs.h"

#include "gprof-multi/load/census.h"
#include "gprof-multi/load/folder.h"
#include "gprof-multi/support/prefix.h"
#include "gprof-multi/support/quote.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum
{
  IDLE_NS = 20000000 /* A process with less time has only started.  */
};

/* Whether the INDEX-th sighting is all that its file holds.  A sum of several
   processes repeats other files, or mixes runs.  */
static bool
is_alone (const struct census *census, size_t index)
{
  const struct sighting *it = &census->sightings.items[index];
  return (index == 0 || it[-1].input != it->input)
         && (index + 1 == census->sightings.count || it[1].input != it->input);
}

/* Add to PATHS the fullest profile of each process whose job is among JOBS,
   from the inputs from FIRST on.  The processes of earlier inputs are left
   out.  */
static void
choose_files (const struct census *census, const bool *jobs, size_t first,
              string_list *paths)
{
  const struct sighting *all = census->sightings.items;
  /* By process: 1 more than its best sighting.  */
  uint32_t *best = xcalloc (census->sightings.count, sizeof *best);
  for (uint32_t i = 0; i < census->sightings.count; i++)
    {
      uint32_t *its = &best[all[i].process];
      if (jobs[all[i].job] && all[all[i].process].input >= first
          && is_alone (census, i)
          && (!*its || all[all[i].process].latest == i))
        *its = i + 1;
    }
  for (uint32_t i = 0; i < census->sightings.count; i++)
    if (best[all[i].process] == i + 1)
      *VECTOR_ADD (paths) = xstrdup (all[i].file);
  free (best);
}

/* The latest job that has a file of its own, or NO_INDEX.  */
static uint32_t
latest_job (const struct census *census)
{
  uint32_t latest = NO_INDEX;
  for (size_t i = 0; i < census->sightings.count; i++)
    {
      const struct sighting *it = &census->sightings.items[i];
      if (it->job < latest && is_alone (census, i))
        latest = it->job;
    }
  return latest;
}

/* Add the extended profiles of LISTING to FOUND.  Return the path of the
   newest profile of any kind, or NULL.  */
static const char *
find_profiles (const folder_listing *listing, struct inputs *found, bool warns)
{
  const char *newest = NULL;
  uint64_t newest_ns = 0;
  for (size_t i = 0; i < listing->count; i++)
    {
      const char *path = listing->items[i].path;
      uint64_t modified_ns = 0;
      enum found kind = folder_probe (path, &modified_ns);
      if (warns && kind == FOUND_UNREADABLE
          && past_prefix (basename (path), "gmon.out"))
        warning ("%s: is left out: %s", path, strerror (errno));
      if (warns && kind == FOUND_DAMAGED)
        warning ("%s: is left out, since it is cut off (truncated) or damaged",
                 path);
      if (kind == FOUND_ENDED || kind == FOUND_LIVE)
        inputs_add_path (found, path);
      if (kind >= FOUND_OTHER && kind != FOUND_DAMAGED
          && modified_ns >= newest_ns)
        {
          newest = path;
          newest_ns = modified_ns;
        }
    }
  return newest;
}

bool
list_latest_run (const char *folder, string_list *paths)
{
  folder_listing listing = { 0 };
  if (!folder_list (folder, &listing))
    return fail ("%s: %s", folder, strerror (errno));
  struct inputs found = { 0 };
  struct census census = { 0 };
  const char *newest = find_profiles (&listing, &found, true);
  bool ok = census_take (&census, &found);
  uint32_t latest = latest_job (&census);
  if (latest != NO_INDEX)
    {
      bool *jobs = xcalloc (census.jobs, sizeof *jobs);
      jobs[latest] = true;
      choose_files (&census, jobs, 0, paths);
      free (jobs);
    }
  else if (newest)
    *VECTOR_ADD (paths) = xstrdup (newest);
  else
    ok = fail ("%s: is a directory that holds no profile; record one there "
               "with 'gprof-multi run -o %s%s -- COMMAND'",
               folder, folder, folder[strlen (folder) - 1] == '/' ? "" : "/");
  census_free (&census);
  inputs_free (&found);
  folder_listing_free (&listing);
  return ok;
}

static char *
folder_of (const char *path)
{
  const char *slash = strrchr (path, '/');
  return slash
             ? xasprintf ("%.*s", (int)(slash - path) + (slash == path), path)
             : xstrdup (".");
}

/* Put in BOTH the files of INPUTS and then the other profiles in their
   folders, and add those to FOLDERS.  Return how many the first are.  */
static size_t
find_neighbours (const struct inputs *inputs, struct inputs *both,
                 string_list *folders)
{
  struct map seen = { 0 };
  for (size_t i = 0; i < inputs->profiles.count; i++)
    {
      const struct input *input = &inputs->profiles.items[i];
      if (input->spool >= 0 || !strcmp (input->name, "-"))
        continue;
      inputs_add_path (both, input->name);
      map_intern (&seen, hash_string (input->name), false, 0);
      char *folder = folder_of (input->name);
      uint32_t fresh = (uint32_t)folders->count;
      if (map_intern (&seen, hash_string (folder), true, fresh) == fresh)
        *VECTOR_ADD (folders) = folder;
      else
        free (folder);
    }
  size_t named = both->profiles.count;
  for (size_t i = 0; i < folders->count; i++)
    {
      folder_listing listing = { 0 };
      folder_list (folders->items[i], &listing);
      for (size_t k = 0; k < listing.count; k++)
        if (map_find (&seen, hash_string (listing.items[k].path), false)
            != NO_INDEX)
          listing.items[k].path[0] = '\0'; /* That names no file.  */
      find_profiles (&listing, both, false);
      folder_listing_free (&listing);
    }
  map_free (&seen);
  return named;
}

/* Add the rest of the runs of INPUTS to PATHS.  If one folder, named as such,
   would give just those runs, return a copy of its name; else NULL.  */
static char *
list_rest (const struct inputs *inputs, string_list *paths)
{
  struct inputs both = { 0 };
  struct census census = { 0 };
  string_list folders = { 0 };
  char *folder = NULL;
  size_t named = find_neighbours (inputs, &both, &folders);
  if (both.profiles.count > named && census_take (&census, &both))
    {
      bool *jobs = xcalloc (census.jobs, sizeof *jobs);
      bool is_latest = folders.count == 1;
      uint32_t latest = latest_job (&census);
      for (size_t i = 0; i < census.sightings.count
                         && census.sightings.items[i].input < named;
           i++)
        {
          jobs[census.sightings.items[i].job] = true;
          is_latest &= census.sightings.items[i].job == latest;
        }
      choose_files (&census, jobs, named, paths);
      folder = is_latest ? xstrdup (folders.items[0]) : NULL;
      free (jobs);
    }
  census_free (&census);
  inputs_free (&both);
  string_list_free (&folders);
  return folder;
}

void
inputs_complete_runs (struct inputs *inputs)
{
  string_list rest = { 0 };
  if (!inputs->is_classic)
    free (list_rest (inputs, &rest));
  for (size_t i = 0; i < rest.count; i++)
    inputs_add_path (inputs, rest.items[i]);
  string_list_free (&rest);
}

/* PATH as one word of a shell's command, which is no option and no command of
 * ours.  */
static char *
operand_for (const char *path)
{
  static const char *const commands[] = { "run", "attach", "ctl", "top" };
  bool needs_prefix = *path == '-' || *path == '@';
  for (size_t i = 0; i < COUNT_OF (commands); i++)
    needs_prefix |= !strcmp (path, commands[i]);
  char *operand = xasprintf ("%s%s", needs_prefix ? "./" : "", path);
  char *word = shell_quote (operand);
  free (operand);
  return word;
}

/* A daemon's first process forks and exits at once, and a shell only waits.
   If the processes of READ did next to nothing, say where the work went on. */
static char *
describe_heir (const struct census *read, uint64_t read_ns,
               const struct census *rest)
{
  const struct sighting *heir = NULL;
  for (size_t i = 0; i < rest->sightings.count; i++)
    {
      const struct sighting *it = &rest->sightings.items[i];
      if (!heir
          || (it->sampled_ns != heir->sampled_ns
                  ? it->sampled_ns > heir->sampled_ns
                  : it->is_live > heir->is_live))
        heir = it;
    }
  const struct sighting *first = read->sightings.items;
  if (!heir || read->sightings.count != 1 || heir->start_ns < first->start_ns
      || (read_ns > heir->sampled_ns / 10 && read_ns > IDLE_NS))
    return xstrdup ("");
  return xasprintf ("; the work went on in %s %" PRIu32 " (%s)",
                    heir->parent == first->pid ? "its child, process"
                                               : "process",
                    heir->pid, heir->file);
}

static uint64_t
weigh (struct census *census, const struct inputs *inputs)
{
  *census = (struct census){ .weighs = true };
  census_take (census, inputs);
  uint64_t ns = 0;
  for (size_t i = 0; i < census->sightings.count; i++)
    ns += census->sightings.items[i].sampled_ns;
  return ns;
}

static void
tell_of_rest (const struct inputs *inputs, const struct inputs *rest,
              const char *folder)
{
  struct census read, unread;
  uint64_t read_ns = weigh (&read, inputs), unread_ns = weigh (&unread, rest);
  const char *first = inputs->profiles.items[0].name;
  bool is_one = inputs->profiles.count == 1;
  char *heir = describe_heir (&read, read_ns, &unread);
  char *word = operand_for (folder ? folder : first);
  warning ("%s%s only part of a run, %.2f of its %.2f seconds, and %zu more "
           "%s the rest%s; to read them all: gprof-multi %s%s",
           is_one ? first : "these profiles", is_one ? " is" : " are",
           (double)read_ns / 1e9, (double)(read_ns + unread_ns) / 1e9,
           rest->profiles.count,
           rest->profiles.count == 1 ? "profile holds" : "profiles hold", heir,
           folder ? "" : "--whole-run ", word);
  free (word);
  free (heir);
  census_free (&unread);
  census_free (&read);
}

/* The operands that stand for the whole run of the profile PATH.  */
static char *
operands_for_run (const char *path)
{
  struct inputs one = { 0 };
  string_list rest = { 0 };
  inputs_add_path (&one, path);
  char *folder = list_rest (&one, &rest);
  char *word = operand_for (folder ? folder : path);
  char *words
      = xasprintf ("%s%s", !folder && rest.count ? "--whole-run " : "", word);
  free (word);
  free (folder);
  string_list_free (&rest);
  inputs_free (&one);
  return words;
}

/* The name of a file that holds only a part of the latest run, or NULL.  */
static const char *
file_of_latest_run (const struct inputs *inputs)
{
  struct census census = { 0 };
  const char *name = NULL;
  census_take (&census, inputs);
  for (size_t i = 0; !name && i < census.sightings.count; i++)
    {
      const struct sighting *it = &census.sightings.items[i];
      if (it->job == 0 && is_alone (&census, i)
          && inputs->profiles.items[it->input].spool < 0)
        name = it->file;
    }
  census_free (&census);
  return name;
}

void
warn_of_mixed_runs (const struct inputs *inputs, size_t runs)
{
  const char *latest = file_of_latest_run (inputs);
  char *operands = latest ? operands_for_run (latest) : NULL;
  warning ("these profiles are of %zu runs, whose figures are added up%s%s",
           runs, operands ? "; for the latest alone: gprof-multi " : "",
           operands ? operands : "");
  free (operands);
}

void
warn_of_partial_run (const struct inputs *inputs)
{
  string_list paths = { 0 };
  struct inputs rest = { 0 };
  char *folder = list_rest (inputs, &paths);
  for (size_t i = 0; i < paths.count; i++)
    inputs_add_path (&rest, paths.items[i]);
  if (paths.count)
    tell_of_rest (inputs, &rest, folder);
  free (folder);
  inputs_free (&rest);
  string_list_free (&paths);
}

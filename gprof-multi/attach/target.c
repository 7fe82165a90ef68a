#include "gprof-multi/attach/target.h"

#include "gprof-multi/attach/classic.h"
#include "libmcount/base/clock.h"
#include "libmcount/store/creation.h"
#include "libmcount/store/names.h"
#include "libmcount/store/notes.h"
#include "libmcount/store/snapshot.h"
#include "libmcount/store/timeline.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum
{
  LONGEST_COMMAND = 2048,
  /* A database's server changes its title with every query.  */
  MOST_TITLES = 8
};

struct target *
target_new (struct run *shared, int pid, int parent, int64_t began)
{
  struct target *target = xcalloc (1, sizeof *target);
  target->run = shared;
  target->pid = pid;
  target->parent = parent;
  target->began = began;
  target->reading = -1;
  target->writer.store = &target->store;
  return target;
}

static void
set_command (struct target *target, const char *words, size_t length)
{
  free (target->command);
  target->command = memcpy (xcalloc (length + 1, 1), words, length);
  target->command_size = length + 1;
}

void
target_inherit (struct target *target, const struct target *parent)
{
  space_copy (&target->space, &parent->space);
  if (parent->command)
    set_command (target, parent->command, parent->command_size - 1);
}

void
target_set_words (struct target *target, char *const *words)
{
  char buffer[LONGEST_COMMAND];
  struct text command = TEXT_IN (buffer);
  for (; *words; words++)
    text_add_bytes (&command, *words, strlen (*words) + (words[1] != NULL));
  set_command (target, buffer, command.length);
}

/* Read the words without the zeros that a change of title leaves behind.  */
static size_t
read_words (int tid, char words[LONGEST_COMMAND])
{
  size_t length = procfs_read (tid, "cmdline", words, LONGEST_COMMAND);
  while (length && (!words[length - 1] || words[length - 1] == ' '))
    words[--length] = 0;
  return length;
}

void
target_read_command (struct target *target, int tid, const char *name)
{
  char words[LONGEST_COMMAND];
  struct task_status status;
  size_t length = read_words (tid, words);
  if (length
      && (!name
          || (procfs_status (tid, &status) && !strcmp (status.name, name))))
    set_command (target, words, length);
}

void
target_read_title (struct target *target)
{
  char words[LONGEST_COMMAND];
  if (!target->path || !target->tasks.count || target->titles == MOST_TITLES)
    return;
  size_t length = read_words (target->tasks.items[0]->tid, words);
  /* A title is one word; several are the command of the next exec.  */
  if (!length || strlen (words) < length || !strchr (words, ' ')
      || hash_string (words) == target->title_hash)
    return;
  target->title_hash = hash_string (words);
  target->titles++;
  store_label (&target->store, GMON_LABEL_TITLE, 0, words);
}

static void
complain_aloud (struct store *store, const char *const *words)
{
  char buffer[PATH_MAX + 256];
  struct text line = TEXT_IN (buffer);
  keep_complaint (store, words);
  while (*words)
    text_add (&line, *words++);
  warning ("%s", buffer);
}

static long
create (struct target *target, struct text *path)
{
  struct run *shared = target->run;
  struct draft draft;
  shared->program = base_name (target->command);
  shared->command = target->command;
  shared->command_size = target->command_size;
  shared->word_count = 0;
  for (size_t i = 0; i < target->command_size; i++)
    shared->word_count += !target->command[i];
  struct creation creation
      = { target->pid, target->parent, GMON_SOURCE_OUTSIDE | GMON_SOURCE_PERF,
          clock_now (CLOCK_BOOTTIME) - target->began, complain_aloud };
  return create_profile (&target->store, shared, creation, &draft, path);
}

static void
open_profile (struct target *target)
{
  char buffer[PATH_MAX];
  struct text path = TEXT_IN (buffer);
  const struct load *executable = target->space.executable;
  const char *program = executable ? executable->binary->path : "?";
  if (!target->command)
    set_command (target, program, strlen (program));
  long error = create (target, &path);
  target->run->is_first = false;
  if (error)
    {
      if (!EXCHANGE (target->run->has_complained, true))
        fail ("cannot write %s: %s", buffer, error_text (error));
      return;
    }
  target->path = xstrdup (buffer);
  if (executable
      && spare_from_classic (target->pid, executable->binary, target->run->id)
             == target->pid
      && access (buffer, F_OK) != 0)
    target->aside = xasprintf ("%s.%d", buffer, target->pid);
  target->store.path = target->aside ?: target->path;
  target->title_hash = hash_string (target->command);
  notes_start_file (&target->store);
  timeline_start (&target->store, target->run->settings.timeline);
  target_set_paused (target, target->is_paused);
  if (target->store.file.is_in_memory)
    write_out (&target->store);
}

struct writer *
target_writer (struct target *target)
{
  if (!EXCHANGE (target->has_tried_profile, true))
    open_profile (target);
  if (!target->path)
    return NULL;
  space_record_objects (&target->space, &target->store);
  return &target->writer;
}

void
target_set_paused (struct target *target, bool is_paused)
{
  target->is_paused = is_paused;
  target->was_paused |= is_paused;
  if (target->path)
    target->store.process->flags
        = (is_paused ? GMON_PROCESS_PAUSED : 0)
          | (target->was_paused ? GMON_PROCESS_WAS_PAUSED : 0);
}

struct place
task_record_stack (struct task *task, struct stack *stack, int64_t time)
{
  struct target *target = task->target;
  for (size_t i = 0; i < stack->depth && !target->generated; i++)
    if (!stack->frames[i].object
        && !(target->generated = generated_open (target->pid, &target->store)))
      break;
  gmon_ref generated
      = target->generated
            ? generated_name_frames (target->generated, task->tid, stack, time)
            : 0;
  return space_record_stack (&target->space, &target->writer, stack,
                             generated);
}

static void
charge_account (struct target *target, struct account *account, int tid,
                const char *name, struct charge charge)
{
  struct writer *writer = target->is_paused ? NULL : target_writer (target);
  if (!writer)
    return;
  if (charge.place.walk_end == GMON_WALK_NOT_TAKEN)
    charge.place = unsampled_place (writer);
  account_name (&target->store, account, tid, name);
  charge_time (writer, account, charge);
}

void
task_charge (struct task *task, struct charge charge)
{
  charge_account (task->target, &task->account, task->tid, task->name, charge);
}

void
target_charge (struct target *target, const char name[GMON_THREAD_NAME_SIZE],
               struct charge charge)
{
  charge_account (target, &(struct account){ 0 }, 0, name, charge);
}

void
target_end (struct target *target, enum gmon_state state)
{
  struct store *store = &target->store;
  generated_close (target->generated);
  if (target->path)
    {
      STORE (store->process->state, state);
      store_finish (store);
      if (store->file.is_in_memory)
        write_out (store);
      /* The user may read it long before the process exits.  */
      if (target->aside && state == GMON_STATE_DETACHED
          && link (target->aside, target->path) == 0)
        unlink (target->aside);
    }
  timeline_end (store);
  names_end (store);
  writer_end (&target->writer);
  file_close (&store->file, 0);
  space_free (&target->space);
  free (target->tasks.items);
  free (target->command);
  free (target->path);
  free (target->aside);
  free (target);
}

#include "libmcount/life/profile.h"

#include "libmcount/base/pages.h"
#include "libmcount/state/gate.h"
#include "libmcount/state/process.h"
#include "libmcount/store/creation.h"
#include "libmcount/store/notes.h"
#include "libmcount/store/snapshot.h"
#include "libmcount/store/switch.h"
#include "libmcount/store/timeline.h"

#include <fcntl.h>
#include <unistd.h>

enum
{
  LOSS_NOTE_SIZE = 240
};

/* In a forked child, the store that it has inherited.  */
static struct store parent;

static char path_buffer[PATH_MAX];
static char folder_buffer[PATH_MAX];

/* Room in the profile for the first descendant that gets none of its own.  A
   forked child shares the mapping, but could not add a record to it.  */
static struct gmon_note *loss_note;

static const char *
why_unwritten (long error)
{
  return error == -EPERM && surroundings.allows ? "a sandbox forbids it"
                                                : error_text (error);
}

static void
note_loss (struct gmon_note *note, const char *program, long error)
{
  if (!note || EXCHANGE (note->spare, 1))
    return;
  struct text text = text_in ((char *)(note + 1), LOSS_NOTE_SIZE);
  text_add (&text,
            "a child is missing, since it could not write its profile (");
  text_add (&text, why_unwritten (error));
  text_add (&text, error == -EACCES
                       ? "); give its user the right to write to the folder"
                       : ")");
  text_add (&text, ".  It ran ");
  text_add (&text, base_name (program));
  STORE (note->withdrawn, 0);
}

static void
reserve_loss_note (void)
{
  loss_note = store_add (&own_store, sizeof *loss_note + LOSS_NOTE_SIZE);
  if (!loss_note)
    return;
  loss_note->withdrawn = 1;
  store_publish (&own_store, &loss_note->record, GMON_NOTE);
}

static long
create (void *pointer)
{
  static struct draft draft;
  struct text *path = pointer;
  text_cut (path, 0);
  struct creation creation = { .pid = process_id (),
                               .parent = SYSCALL (getppid),
                               .complain = complain };
  long error = create_profile (&own_store, &run, creation, &draft, path);
  if (!error)
    switch_join_run (&own_store, parent.header ? &parent : NULL,
                     run.is_first ? NULL : run.first_profile);
  return error;
}

void
profile_flush (void)
{
  if (own_store.file.is_in_memory)
    with_own_descriptors (write_out, &own_store);
}

void
profile_open (void)
{
  struct text path = TEXT_IN (path_buffer), folder = TEXT_IN (folder_buffer);
  parent = own_store;
  own_store = (struct store){ 0 };
  process_record = &no_process_record;
  long error = with_own_descriptors (create, &path);
  if (error)
    {
      store_abandon (&own_store);
      note_loss (loss_note, run.program, error);
      /* A program that sandboxes its children does so on purpose.  */
      if (!EXCHANGE (run.has_complained, true)
          && !gate_has_own_restrictions ())
        SAY ("cannot write ", run.is_first ? "" : "a child's profile beside ",
             path_buffer, ": ", why_unwritten (error));
    }
  else
    {
      own_store.path = path_buffer;
      process_record = own_store.process;
      text_add_bytes (&folder, path_buffer,
                      base_name (path_buffer) - path_buffer);
      if (run.is_first)
        run.first_profile = keep_string (path_buffer);
    }
  store_abandon (&parent);
  notes_start_file (&own_store);
  reserve_loss_note ();
  timeline_start (&own_store, run.settings.timeline);
  if (own_store.file.is_in_memory)
    NOTE ("the file system cannot map files, so the profile is written only"
          " when the process ends normally");
  profile_flush ();
}

bool
profile_discard (void)
{
  return own_store.path && !SYSCALL (unlinkat, AT_FDCWD, own_store.path, 0);
}

void
profile_check_successor (const char *path)
{
  const long creating[7] = { SYS_openat, AT_FDCWD, (long)path,
                             O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC };
  if (gate_has_own_restrictions ()
      && !(may_call (creating)
           && gate_meets (NEEDED_TO_RECORD | NEEDED_TO_SAMPLE, NULL)))
    {
      note_loss (loss_note, path, -EPERM);
      run.has_complained = true;
    }
  long error = loss_note && *folder_buffer
                   ? SYSCALL (faccessat, AT_FDCWD, folder_buffer, W_OK | X_OK)
                   : 0;
  /* EPERM would be a sandbox's answer to the question itself.  */
  if (error == -EACCES || error == -ENOENT || error == -EROFS)
    note_loss (loss_note, path, error);
}

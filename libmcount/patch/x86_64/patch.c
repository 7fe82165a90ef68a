#include "libmcount/patch/patch.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/count/chosen_objects.h"
#include "libmcount/objects/unwinder.h"
#include "libmcount/patch/x86_64/emit.h"
#include "libmcount/patch/x86_64/hooks.h"
#include "libmcount/patch/x86_64/plan.h"
#include "libmcount/patch/x86_64/records.h"
#include "libmcount/patch/x86_64/references.h"
#include "libmcount/patch/x86_64/search.h"
#include "libmcount/patch/x86_64/system_calls.h"
#include "libmcount/state/run.h"
#include "libmcount/state/thread.h"
#include "libmcount/store/notes.h"

#include <fcntl.h>
#include <sys/mman.h>

#define IS_TRACED                                                             \
  "a debugger or a tracer is attached, whose breakpoints would be taken for " \
  "code"
#define NO_EXECUTABLE_MEMORY                                                  \
  "the system refused executable memory or a change to the code"
#define NO_MEMORY "there is no memory or address space for it"

enum
{
  LARGEST_TEXT = 1 << 30
};

static bool is_active;
static bool may_move_calls;

struct wanted_text
{
  const char *text;
  const uint8_t *end;
  const uint8_t *place;
};

static void
try_text (void *context, const uint8_t *place)
{
  struct wanted_text *wanted = context;
  size_t length = strlen (wanted->text);
  if (length <= (size_t)(wanted->end - place)
      && !memcmp (place, wanted->text, length))
    wanted->place = place + length;
}

/* The end of TEXT among the SIZE bytes at START, or NULL.  */
static const char *
find_text (const void *start, size_t size, const char *text)
{
  struct wanted_text wanted = { text, (const uint8_t *)start + size, NULL };
  search_pair (start, size, text[0], text[1], text[1], try_text, &wanted);
  return (const char *)wanted.place;
}

static long
read_tracer (void *unused)
{
  char status[1024] = "";
  long fd
      = SYSCALL (openat, AT_FDCWD, "/proc/self/status", O_RDONLY | O_CLOEXEC);
  (void)unused;
  if (fd < 0)
    return fd;
  SYSCALL (read, fd, status, sizeof status - 1);
  SYSCALL (close, fd);
  const char *pid = find_text (status, strlen (status), "TracerPid:\t");
  return pid && *pid != '0';
}

static bool
is_traced (void)
{
  signal_set mask = block_signals ();
  long result = with_own_descriptors (read_tracer, NULL);
  restore_signals (mask);
  return result > 0;
}

/* BoringCrypto hashes its own code and aborts if that has changed.  */
static bool
checks_itself (const struct mapped_elf *elf)
{
  for (size_t i = 0; i < elf->segment_count; i++)
    {
      const ElfW (Phdr) *it = &elf->segments[i];
      if (it->p_type == PT_LOAD && (it->p_flags & (PF_R | PF_W)) == PF_R
          && find_text ((const void *)(elf->bias + it->p_vaddr), it->p_filesz,
                        "FIPS integrity test"))
        return true;
    }
  return false;
}

static bool
has_text_relocations (const struct dynamic *dynamic)
{
  for (const ElfW (Dyn) *it = dynamic->entries; it && it->d_tag; it++)
    if (it->d_tag == DT_TEXTREL)
      return true;
  return dynamic_value (dynamic, DT_FLAGS) & DF_TEXTREL;
}

/* The functions that return a string return NULL, or why they failed.  */

static const char *
find_obstacle (const struct dynamic *dynamic, const struct object *object)
{
  if (has_text_relocations (dynamic))
    return "it has text relocations";
  if (checks_itself (&dynamic->elf))
    return "it checks its own code (a FIPS integrity test)";
  if (object->end - object->start > LARGEST_TEXT)
    return "it has more than 1 GB of code";
  return is_traced () ? IS_TRACED : NULL;
}

static const char *
watch_calls (struct patch *patch, const struct mapped_elf *elf,
             const struct watches *watches)
{
  uint8_t *page = stubs_map (elf, WATCH_PAGE);
  if (!page)
    return NO_EXECUTABLE_MEMORY;
  watches_write (watches, page);
  stubs_seal (page, WATCH_PAGE);
  STORE (patch->watches, page);
  return NULL;
}

static const char *
write_stubs (struct patch *patch, const struct mapped_elf *elf)
{
  struct code *code = &patch->code;
  struct share share = { .counters = emit_layout (code) };
  share.slots = code->entry_count;
  if (share.counters != patch->share.counters
      || share.slots != patch->share.slots)
    {
      if (code->stubs_size > LARGEST_TEXT || !counters_reserve (&share))
        return NO_MEMORY;
      patch->share = share;
      patch->generation = 0;
    }
  code->stubs = stubs_map (elf, code->stubs_size);
  if (!code->stubs)
    return NO_MEMORY;
  emit_all (code, counter_offset (patch->share.first_counter),
            slot_offset (patch->share.first_slot), hook_entry);
  stubs_seal (code->stubs, code->stubs_size);
  return NULL;
}

static const char *
count_calls (struct patch *patch, const struct dynamic *dynamic)
{
  struct scan scan;
  if (!patch->object->tables.count)
    return "it has no .eh_frame_hdr, by which its functions would be found";
  own_code (&dynamic->elf);
  if (!scan_object (&scan, dynamic, patch->object))
    return NO_MEMORY;
  plan_counting (&scan, may_move_calls);
  scan_end (&scan);
  patch->code = scan.code;
  const char *why = write_stubs (patch, &dynamic->elf);
  if (why)
    {
      code_free (&patch->code);
      return why;
    }
  code_trim (&patch->code);
  patch_publish (patch);
  signal_set mask = block_signals ();
  record_patch (patch);
  restore_signals (mask);
  return NULL;
}

static const char *
change_object (const struct dynamic *dynamic, struct object *object,
               const struct watches *watches, bool is_wanted)
{
  const char *why = find_obstacle (dynamic, object);
  if (why)
    return why;
  struct patch *patch = patch_for (object);
  if (!patch)
    return NO_MEMORY;
  if (!unprotect_code (&dynamic->elf, true))
    why = NO_EXECUTABLE_MEMORY;
  if (!why && watches->count)
    why = watch_calls (patch, &dynamic->elf, watches);
  /* Without this, threads would share their counters.  */
  if (!why && is_libc (dynamic) && !watches->has_clone)
    patches_withdraw ("libc's system call clone was not found");
  else if (!why && is_wanted)
    why = count_calls (patch, dynamic);
  unprotect_code (&dynamic->elf, false);
  return why;
}

static bool
is_watched (const struct object *object)
{
  const struct patch *patch = patch_of (object);
  return patch && patch->watches;
}

bool
patch_is_counting (const struct object *object)
{
  const struct patch *patch = patch_of (object);
  return patch && patch->is_counting;
}

uintptr_t
patch_past_counting (const struct object *object, uintptr_t function)
{
  return past_probe (&patch_of (object)->code, function);
}

void
patch_object (const struct dynamic *dynamic, struct object *object,
              const char *name)
{
  const char *soname = dynamic_soname (dynamic);
  /* The loader is running already.  */
  if (!*run.settings.count || !object || is_loader (dynamic))
    return;
  bool is_wanted = *name ? is_chosen_object (BY_PATCHING, name, soname)
                         : is_chosen_object (
                             BY_PATCHING, object->path,
                             startup.argument_count ? *startup.arguments : "");
  if (!is_active)
    return;
  patches_forget_unloaded (object);
  if (counters_are_given_up ())
    return;
  counters_clear_caches ();

  struct watches watches;
  const char *why = NULL;
  watches_find (&watches, dynamic, object);
  if (watches.sets_gs)
    patches_withdraw (USES_GS);
  else if (is_wanted || watches.count || is_libc (dynamic))
    why = change_object (dynamic, object, &watches, is_wanted);
  if (why && is_libc (dynamic) && !is_watched (object))
    patches_withdraw (why);
  else if (why && is_wanted)
    chosen_objects_note (WORDS ("GMON_COUNT: calls in ",
                                base_name (object->path),
                                " are not counted: ", why));
}

static bool
has_executable_memory (void)
{
  void *page = pages_map (WATCH_PAGE);
  bool has = page
             && !SYSCALL (mprotect, page, WATCH_PAGE,
                          PROT_READ | PROT_WRITE | PROT_EXEC);
  pages_unmap (page, WATCH_PAGE);
  return has;
}

void
patch_init (void (*check_fork) (void))
{
  if (!*run.settings.count)
    return;
  const char *tunables = environment_value ("GLIBC_TUNABLES");
  may_move_calls
      = !tunables || !find_text (tunables, strlen (tunables) + 1, "SHSTK");
  const char *why = is_traced ()                ? IS_TRACED
                    : !has_executable_memory () ? NO_EXECUTABLE_MEMORY
                                                : counters_start (check_fork);
  is_active = !why;
  if (why)
    chosen_objects_note (WORDS ("GMON_COUNT: calls are not counted: ", why));
  else
    restore_code = patches_restore_code;
}

void
patch_start_file (void)
{
  if (!is_active)
    return;
  patches_forget_parent ();
  counters_start_file ();
  for (struct patch *it = all_patches (); it; it = it->next)
    record_patch (it);
}

void
patch_fit_limit (uint64_t limit)
{
  counters_fit_limit (limit);
}

bool
patch_survive_fault (const void *address)
{
  return counters_survive_fault (address);
}

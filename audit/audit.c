/* The entry points that ld.so calls; see rtld-audit(7).  la_symbind64 and
   la_pltenter are left out on purpose: they would slow every binding or call.
 */

#include "audit/bind.h"
#include "audit/libcalls/libcalls.h"
#include "audit/old_loader.h"
#include "audit/tls.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/startup.h"
#include "libmcount/count/chosen_objects.h"
#include "libmcount/life/environment.h"
#include "libmcount/life/process.h"
#include "libmcount/life/threads.h"
#include "libmcount/objects/kept_builds.h"
#include "libmcount/objects/objects.h"
#include "libmcount/patch/patch.h"
#include "libmcount/runtimes/runtimes.h"
#include "libmcount/sample/sampler.h"
#include "libmcount/state/run.h"
#include "libmcount/store/notes.h"

#define EXPORT __attribute__ ((visibility ("default")))

static enum { AWAITING_LIBC, RECORDING, STANDING_DOWN, ONLY_LISTING } phase;
static bool has_executable;
static bool is_relocated;
static struct dynamic first_libc;

struct library
{
  struct dynamic dynamic;
  long link_namespace;
  bool is_wrapped;
  struct object *object; /* May be null.  */
};

/* Only libc tells whether to record, so the libraries with wrapped
   functions that are loaded before it wait here.  Nothing is relocated in the
   meantime.  */
static struct library early_parts[6];
static size_t early_count;

static __attribute__ ((constructor)) void
on_load (int argument_count, char **arguments, char **environment)
{
  startup_init (argument_count, arguments, environment);
}

/* The loader runs this after the destructors of all of the program.  */
static __attribute__ ((destructor)) void
on_exit_of_process (void)
{
  if (phase == RECORDING)
    process_finish (GMON_STATE_EXITED);
}

static struct object *
add_object (const struct mapped_elf *elf, const char *name, uint32_t flags,
            long link_namespace)
{
  struct object model;
  if (!identify_object (&model, elf, name, flags))
    return NULL;
  model.link_namespace = link_namespace;
  return objects_add (&model);
}

/* The loader announces neither this module nor the vDSO.  */
static void
add_unannounced (void)
{
  struct mapped_elf elf = mapped_elf_at (&__ehdr_start);
  add_object (&elf, NULL, 0, LM_ID_BASE);
  if (!auxiliary_value (AT_SYSINFO_EHDR))
    return;
  elf = mapped_elf_at ((const void *)auxiliary_value (AT_SYSINFO_EHDR));
  add_object (&elf, "linux-vdso.so.1", GMON_OBJECT_VDSO, LM_ID_BASE);
}

static void
start_recording (void)
{
  add_unannounced ();
  phase = process_start () ? RECORDING : STANDING_DOWN;
}

static void
complain_of (const char *const *words)
{
  signal_set mask = block_signals ();
  complain (&own_store, words);
  restore_signals (mask);
}

static bool
unprotect_or_complain (struct dynamic *dynamic)
{
  bool is_writable
      = dynamic_unprotect (dynamic, true) || dynamic_copy_symbols (dynamic);
  if (!is_writable)
    complain_of (WORDS ("cannot bind the hooks: the symbols of ",
                        dynamic_soname (dynamic), " may not be changed"));
  return is_writable;
}

static void
bind_library (struct library *library)
{
  struct dynamic *dynamic = &library->dynamic;
  /* The first libc is still writable: once recording has begun, it is too late
     to do without the wrappers.  */
  if (phase == RECORDING && library->is_wrapped
      && (dynamic->entries == first_libc.entries
          || unprotect_or_complain (dynamic)))
    {
      bind_wrappers (dynamic, library->link_namespace);
      dynamic_unprotect (dynamic, false);
    }
  if (library->object && phase != STANDING_DOWN)
    libcalls_bind (dynamic, library->object);
}

static void
on_first_libc (struct dynamic *libc)
{
  phase = STANDING_DOWN;
  if (!is_supported (libc))
    complain_of (WORDS ("not profiling: this glibc is older than 2.17, or has"
                        " no GNU hash table"));
  else if (!is_bound_elsewhere (libc) && unprotect_or_complain (libc))
    {
      start_recording ();
      if (phase != RECORDING)
        dynamic_unprotect (libc, false);
    }
  first_libc = *libc;
  for (size_t i = 0; i < early_count; i++)
    bind_library (&early_parts[i]);
}

static void
on_library (struct library *library)
{
  if (phase == AWAITING_LIBC && is_libc (&library->dynamic))
    on_first_libc (&library->dynamic);
  if (phase == AWAITING_LIBC && library->is_wrapped
      && early_count < COUNT_OF (early_parts))
    early_parts[early_count++] = *library;
  else
    bind_library (library);
}

/* Whether this is libgcc or liburing.  A wrapper has one real function in a
   namespace, and a plugin may load a second copy of either by its path.  */
static bool
is_only_copy (const struct dynamic *dynamic, const struct object *object)
{
  static const struct object *wrapped[MAX_NAMESPACES][2];
  bool is_liburing = after_prefix (dynamic_soname (dynamic), "liburing");
  if (!object || !(is_liburing || is_libgcc (dynamic)))
    return false;
  const struct object **first = &wrapped[object->link_namespace][is_liburing];
  if (!*first || (*first)->state != OBJECT_LOADED
      || (*first)->link_namespace != object->link_namespace)
    *first = object;
  return *first == object;
}

EXPORT unsigned int
la_version (unsigned int version)
{
  /* ldd does not run the program, and must not replace its profile.  */
  if (!startup.page_size || environment_value ("LD_TRACE_LOADED_OBJECTS"))
    phase = ONLY_LISTING;
  else
    {
      run_read_settings ();
      notes_init ();
      process_probe_sandbox ();
      chosen_objects_init ();
      kept_builds_init ();
      tls_init ();
      old_loader_init (version);
      patch_init (process_check_fork);
    }
  return version < 2 ? version : 2;
}

/* old_loader.c needs the module to have a PLT.  This is never called.  */
static __attribute__ ((used)) void
use_plt (void)
{
  la_version (0);
}

EXPORT unsigned int
la_objopen (struct link_map *map, Lmid_t lmid, uintptr_t *cookie)
{
  struct dynamic dynamic;
  *cookie = 0;
  /* glibc 2.17 first announces the audit modules that follow this one.  */
  if (!has_executable && lmid != LM_ID_BASE)
    return 0;
  bool is_executable = !EXCHANGE (has_executable, true);
  process_check_fork ();
  if (phase == ONLY_LISTING || !dynamic_read (&dynamic, map, is_executable))
    return 0;
  if (!is_executable && after_prefix (dynamic_soname (&dynamic), "linux-vdso"))
    return 0;
  /* The loader does its harm whether or not anything is recorded.  */
  if (!is_relocated && lmid == LM_ID_BASE)
    tls_on_object (map, &dynamic);
  old_loader_bypass (map, &dynamic);
  if (phase == STANDING_DOWN || lmid >= MAX_NAMESPACES)
    return 0;
  uint32_t flags = is_executable ? GMON_OBJECT_EXECUTABLE : 0;
  if (!is_executable && libcalls_are_wanted (&dynamic, map->l_name))
    flags = GMON_OBJECT_LIBCALLS;
  struct object *object = add_object (
      &dynamic.elf, is_executable ? "" : map->l_name, flags, lmid);
  /* What came with the program is never unloaded, and neither is ld.so.  */
  if (is_relocated && !is_loader (&dynamic))
    *cookie = (uintptr_t)object;
  runtimes_on_object (&dynamic, object);
  patch_object (&dynamic, object, is_executable ? "" : map->l_name);
  on_library (&(struct library){
      dynamic, lmid,
      is_part_of_libc (&dynamic) || is_only_copy (&dynamic, object), object });
  return 0;
}

EXPORT unsigned int
la_objclose (uintptr_t *cookie)
{
  process_check_fork ();
  objects_close ((const void *)*cookie);
  return 0;
}

EXPORT void
la_activity (uintptr_t *cookie, unsigned int flag)
{
  (void)cookie;
  if (flag != LA_ACT_CONSISTENT || !has_executable || phase == ONLY_LISTING)
    return;
  if (phase == AWAITING_LIBC)
    start_recording ();
  if (!EXCHANGE (is_relocated, true))
    {
      tls_on_relocated ();
      thread_restore_first ();
      if (phase == RECORDING)
        {
          run.environment = dynamic_variable (&first_libc, "__environ");
          runtimes_on_relocated (&first_libc, process_finish);
        }
    }
  objects_settle ();
}

/* main is about to be called, with libc's environ as its third argument.  */
EXPORT void
la_preinit (uintptr_t *cookie)
{
  (void)cookie;
  run_mark_environment ();
  run.has_reached_main = true;
  sampler_reach_main ();
}

#include "libmcount/runtimes/runtimes.h"

#include "libmcount/objects/unwinder.h"
#include "libmcount/runtimes/go_exit.h"
#include "libmcount/runtimes/interpreter.h"
#include "libmcount/runtimes/jit.h"
#include "libmcount/runtimes/remapped.h"
#include "libmcount/state/process.h"
#include "libmcount/state/run.h"
#include "libmcount/state/thread.h"

#include <bits/types/struct_FILE.h>

enum
{
  /* Other threads may change libc's list of streams while it is read.  */
  MAX_STREAMS = 4096
};

static struct jit jit;

/* Stands for [jit] in a stack.  It has no memory that could be read.  */
static struct object generated = { .state = OBJECT_GONE };

static struct object *go_program;

static const struct dynamic *first_libc;

static void
name_frames (struct stack *stack, struct own_memory *own)
{
  interpreter_join_frames (own, stack);
  move_remapped_frames (stack, &own->memory);
  gmon_ref ref = jit_name_frames (&jit, &own->memory, stack, 0, &generated);
  if (ref)
    STORE (generated.ref, ref);
}

void
runtimes_on_object (const struct dynamic *dynamic, struct object *object)
{
  if (!object)
    return;
  if (object->is_go && object->facts.flags & GMON_OBJECT_EXECUTABLE)
    go_program = object;
  if (run.settings.python)
    interpreter_on_object (dynamic, object);
}

void
runtimes_on_relocated (const struct dynamic *libc,
                       void (*finish) (enum gmon_state))
{
  if (!libc->entries)
    return;
  first_libc = libc;
  if (go_program)
    go_watch_exit (go_program, finish);
}

void
runtimes_start_file (void)
{
  /* A thread that the fork has left behind may have been changing it.  */
  if (!jit.lock.state)
    jit_free (&jit);
  generated.ref = 0;
  jit_start (
      &jit, &own_store,
      &(struct jit_process){ .pid = (int)process_id (),
                             .start_ns = process_record->start_ns,
                             .with_descriptors = with_own_descriptors });
  remapped_forget_parent ();
  interpreter_start_file ();
  after_walk = name_frames;
}

/* libc writes its buffers out only after the profile is finished, and to do
   that sooner could hang the program.  So read the log's buffer in place.  */
static void
read_buffers (struct memory *memory)
{
  struct _IO_FILE stream;
  uintptr_t at = 0;
  const ElfW (Sym) *list = dynamic_find (first_libc, "_IO_list_all", NULL);
  if (list)
    memory_word (memory, first_libc->elf.bias + list->st_value, &at);
  for (unsigned count = 0;
       count < MAX_STREAMS
       && memory_copy (memory, at, &stream, sizeof stream) == sizeof stream;
       count++, at = (uintptr_t)stream._chain)
    if (stream._IO_write_ptr > stream._IO_write_base)
      jit_offer_buffer (&jit, stream._fileno, memory,
                        (uintptr_t)stream._IO_write_base,
                        stream._IO_write_ptr - stream._IO_write_base);
}

void
runtimes_finish_file (void)
{
  uint8_t window[WINDOW_SIZE];
  struct own_memory shared = own_memory (window);
  if (first_libc && jit_awaits_names (&jit))
    read_buffers (&shared.memory);
  jit_finish (&jit, &shared.memory);
}

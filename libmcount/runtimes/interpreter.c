#include "libmcount/runtimes/interpreter.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/pages.h"
#include "libmcount/runtimes/python.h"
#include "libmcount/store/names.h"
#include "libmcount/store/notes.h"

enum
{
  VERSION_3_10 = 0x030a00f0,
  PAGES_KEPT = 128
};

static struct python *python;
static struct dynamic executable;

/* An interpreter of a version that is not known, and that version or 0.  */
static const struct object *stranger;
static uint32_t stranger_version;

/* Stands for [python] in a stack.  It has no memory that could be read.  */
static struct object functions = { .state = OBJECT_GONE };

static uintptr_t
place_of (const char *name, const char *file, uint32_t line)
{
  struct gmon_frame frame = intern_name (
      &own_store, NAMED_PYTHON,
      &(struct code_name){ name, file, line, PYTHON_MAX_LINE + 1,
                           GMON_NAME_BY_LINE });
  if (frame.address)
    STORE (functions.ref, frame.object);
  return frame.address;
}

static const ElfW (Sym)
    * definition (const struct dynamic *dynamic, const char *name)
{
  const ElfW (Sym) *symbol = dynamic_find (dynamic, name, NULL);
  return symbol && symbol->st_shndx != SHN_UNDEF ? symbol : NULL;
}

static uintptr_t
address_in (const struct dynamic *dynamic, const char *name)
{
  const ElfW (Sym) *symbol = definition (dynamic, name);
  return symbol ? dynamic->elf.bias + symbol->st_value : 0;
}

/* A program that embeds Python may have its own copy of a variable, which is
   then the one in use.  */
static uintptr_t
variable (const struct dynamic *dynamic, const struct object *object,
          const char *name)
{
  uintptr_t copy = object->link_namespace ? 0 : address_in (&executable, name);
  return copy ? copy : address_in (dynamic, name);
}

/* Py_Version came with 3.11, and PyAIter_Check with 3.10.  */
static uint32_t
version_of (const struct dynamic *dynamic)
{
  const uint32_t *version = (void *)address_in (dynamic, "Py_Version");
  if (version)
    return *version;
  return definition (dynamic, "PyAIter_Check") ? VERSION_3_10 : 0;
}

static void
note_stranger (void)
{
  char buffer[32];
  struct text version = TEXT_IN (buffer);
  text_add (&version, stranger_version ? "" : "older than 3.10");
  for (int shift = 24; stranger_version && shift > 0; shift -= 8)
    {
      text_add_number (&version, stranger_version >> shift & 0xff);
      text_add (&version, shift > 8 ? "." : "");
    }
  NOTE ("--python knows the final releases of CPython 3.10 to 3.14, but ",
        base_name (stranger->path), " is ", buffer,
        ", so only native frames were recorded");
}

static void
meet_stranger (const struct object *object, uint32_t version)
{
  signal_set mask = block_signals ();
  bool is_first = !stranger;
  stranger = object;
  stranger_version = version;
  if (is_first && own_store.header)
    note_stranger ();
  restore_signals (mask);
}

void
interpreter_on_object (const struct dynamic *dynamic, struct object *object)
{
  if (object->facts.flags & GMON_OBJECT_EXECUTABLE)
    executable = *dynamic;
  const struct object *known = python ? python->interpreter : NULL;
  if ((known && known != object && known->state == OBJECT_LOADED)
      || !definition (dynamic, "_PyEval_EvalFrameDefault"))
    return;
  struct own_memory memory = own_memory (NULL);
  struct python_layout layout;
  uint32_t version = version_of (dynamic);
  if (!python_layout_read (&layout, version, &memory.memory,
                           address_in (dynamic, "_PyRuntime")))
    {
      meet_stranger (object, version);
      return;
    }
  /* A sample may still be reading the last one, which is therefore kept.  */
  struct python *found = pages_map (sizeof *found);
  if (!found)
    return;
  const ElfW (Sym) *call = definition (dynamic, "_PyFunction_Vectorcall");
  found->layout = layout;
  found->interpreter = object;
  found->runtime = variable (dynamic, object, "_PyRuntime");
  found->code_type = variable (dynamic, object, "PyCode_Type");
  found->string_type = variable (dynamic, object, "PyUnicode_Type");
  found->call_start = call ? dynamic->elf.bias + call->st_value : 0;
  found->call_end = call ? found->call_start + call->st_size : 0;
  found->object = &functions;
  found->place_of = place_of;
  STORE (python, found);
}

void
interpreter_start_file (void)
{
  /* The places that are remembered are in the parent's profile.  */
  if (EXCHANGE (functions.ref, 0))
    memset (python->places, 0, sizeof python->places);
  if (stranger)
    note_stranger ();
}

/* Python's frames lead to and fro among more pages than an own_memory keeps in
   mind, and asking the kernel about each again would be most of the cost.  */
struct heap
{
  struct memory memory;
  uintptr_t readable[PAGES_KEPT];
};

static size_t
read_heap (struct memory *memory, uintptr_t address, void *to, size_t size)
{
  uintptr_t page = address - address % PROBE_SIZE, end = page;
  for (; end - page < address - page + size; end += PROBE_SIZE)
    {
      uintptr_t *known
          = &((struct heap *)memory)->readable[end / PROBE_SIZE % PAGES_KEPT];
      if (!end || (*known != end && !is_readable (end)))
        return 0;
      *known = end;
    }
  *memory = (struct memory){ page, end - page, (const void *)page, read_heap };
  /* Most reads are of one word, for which a call costs more than the copy.  */
  if (size == sizeof (uintptr_t))
    __builtin_memcpy (to, (const void *)address, sizeof (uintptr_t));
  else
    memcpy (to, (const void *)address, size);
  return size;
}

void
interpreter_join_frames (struct own_memory *own, struct stack *stack)
{
  struct python *current = LOAD (python);
  if (!current)
    return;
  uint8_t window[WINDOW_SIZE];
  struct own_memory shared = own_memory (window);
  struct heap heap = { .memory.read = read_heap };
  python_join_frames (current, own->window ? &own->memory : &heap.memory,
                      &shared.memory, stack);
}

#include "libmcount/runtimes/python.h"

enum
{
  /* Damaged lists may be circles.  */
  MAX_FRAMES_VISITED = 8 * MAX_STACK_DEPTH,
  MAX_SEARCH_STEPS = 1 << 16,
  OWNED_BY_C_STACK = 3,
  MAX_LOOP_FRAME_SIZE = 64 * 1024,
  /* _PyFunction_Vectorcall is at most so many frames above the loop.  */
  CALL_FRAMES = 3
};

/* The value for KEY among COUNT SLOTS, or 0.  */
static uint64_t
recall (struct python_slot *slots, size_t count, uint64_t key)
{
  struct python_slot *slot = &slots[key % count];
  uint64_t value = __atomic_load_n (&slot->value, __ATOMIC_RELAXED);
  return (__atomic_load_n (&slot->check, __ATOMIC_RELAXED) ^ value) == key
             ? value
             : 0;
}

static void
remember (struct python_slot *slots, size_t count, uint64_t key,
          uint64_t value)
{
  __atomic_store_n (&slots[key % count].value, value, __ATOMIC_RELAXED);
  __atomic_store_n (&slots[key % count].check, key ^ value, __ATOMIC_RELAXED);
}

/* A walk along a thread's Python frames, from the innermost.  */
struct chain
{
  struct python_reader in;
  uintptr_t frame;
  uintptr_t cframe;
  unsigned visited;
};

/* The frames that one call of the interpreter's loop runs.  */
struct group
{
  uintptr_t first;
  unsigned count;
  uintptr_t anchor;
};

static struct python_reader
reader_of (const struct python *python, struct memory *memory)
{
  return (struct python_reader){ &python->layout, memory, python->code_type,
                                 python->string_type, false };
}

static struct chain
chain_of (const struct python *python, struct memory *memory, uintptr_t thread)
{
  struct chain chain = { .in = reader_of (python, memory) };
  if (python->layout.at[THREAD_CFRAME])
    chain.cframe = python_word (&chain.in, thread, THREAD_CFRAME);
  chain.frame = python->layout.at[THREAD_FRAME]
                    ? python_word (&chain.in, thread, THREAD_FRAME)
                    : python_word (&chain.in, chain.cframe, CFRAME_FRAME);
  return chain;
}

/* False at the end of the chain.  While the loop is entered or left, frames
   and cframes do not match for a moment, which makes the reader fail.  */
static bool
next_group (struct chain *chain, struct group *group)
{
  struct python_reader *in = &chain->in;
  enum python_anchor style = in->layout->anchor;
  *group = (struct group){ .first = chain->frame };
  while (chain->frame && !in->failed && ++chain->visited < MAX_FRAMES_VISITED)
    {
      uintptr_t frame = chain->frame;
      unsigned mark
          = python_number (in, frame + in->layout->at[FRAME_MARK], 1);
      chain->frame = python_word (in, frame, FRAME_PREVIOUS);
      if (style == ANCHOR_ENTRY_FRAME && mark >= OWNED_BY_C_STACK)
        {
          group->anchor = frame;
          return !in->failed;
        }
      group->count++;
      if (style == ANCHOR_CFRAME_EACH
          || (style == ANCHOR_CFRAME_ENTRY && mark))
        {
          group->anchor = chain->cframe;
          chain->cframe = python_word (in, chain->cframe, CFRAME_PREVIOUS);
          if (style == ANCHOR_CFRAME_ENTRY
              && python_word (in, chain->cframe, CFRAME_FRAME) != chain->frame)
            in->failed = true;
          return !in->failed;
        }
    }
  if (group->count || chain->frame
      || (style == ANCHOR_CFRAME_EACH
          && python_word (in, chain->cframe, CFRAME_PREVIOUS)))
    in->failed = true;
  return false;
}

/* The frame of the loop, from FRAME up to END, that holds ANCHOR; or NULL.  */
static const struct stack_frame *
loop_frame (const struct python *python, const struct stack_frame *frame,
            const struct stack_frame *end, uintptr_t anchor)
{
  for (; frame + 1 < end; frame++)
    if (frame->object == python->interpreter && anchor < frame[1].sp
        && anchor - frame->sp < MAX_LOOP_FRAME_SIZE)
      return frame;
  return NULL;
}

/* Whether THREAD is the state of the one that STACK belongs to.  The frames
   that this takes are added to *VISITED.  */
static bool
is_thread_of (const struct python *python, struct memory *memory,
              uintptr_t thread, const struct stack *stack, unsigned *visited)
{
  struct chain chain = chain_of (python, memory, thread);
  struct group group;
  bool has_group = next_group (&chain, &group);
  *visited += chain.visited;
  return has_group
         && loop_frame (python, stack->frames, stack->frames + stack->depth,
                        group.anchor);
}

/* A thread's ID says little here, since a fork or a green thread can leave it
   behind.  Its anchors tell for sure.  New states come first in each list.  */
static uintptr_t
search_thread (const struct python *python, struct memory *memory,
               const struct stack *stack)
{
  struct python_reader in = reader_of (python, memory);
  unsigned visited = 0;
  for (uintptr_t interpreter
       = python_word (&in, python->runtime, RUNTIME_INTERPRETERS);
       interpreter && visited++ < MAX_SEARCH_STEPS;
       interpreter = python_word (&in, interpreter, INTERPRETER_NEXT))
    for (uintptr_t thread
         = python_word (&in, interpreter, INTERPRETER_THREADS);
         thread && visited++ < MAX_SEARCH_STEPS;
         thread = python_word (&in, thread, THREAD_NEXT))
      if (is_thread_of (python, memory, thread, stack, &visited))
        return thread;
  return 0;
}

/* A stack is known by its outermost frame.  The state that was found for it
   may have gone to another thread since, which its ID shows.  */
static uintptr_t
find_thread (struct python *python, struct memory *own, struct memory *shared,
             const struct stack *stack)
{
  struct python_reader in = reader_of (python, own);
  uint64_t key = python_mix (0, stack->frames[stack->depth - 1].sp);
  uint64_t id_key = python_mix (key, 0);
  uintptr_t thread = recall (python->threads, PYTHON_THREADS, key);
  if (thread
      && python_word (&in, thread, THREAD_ID)
             == recall (python->threads, PYTHON_THREADS, id_key)
      && is_thread_of (python, own, thread, stack, &(unsigned){ 0 }))
    return thread;
  if ((thread = search_thread (python, shared, stack)))
    {
      in.failed = false;
      remember (python->threads, PYTHON_THREADS, key, thread);
      remember (python->threads, PYTHON_THREADS, id_key,
                python_word (&in, thread, THREAD_ID));
    }
  return thread;
}

/* The address that stands for POSITION in CODE, or 0.  */
static uintptr_t
place_in (struct python *python, struct python_reader *in,
          const struct python_code *code, int32_t position)
{
  uint64_t key = python_mix (code->digest, position);
  uintptr_t place = recall (python->places, PYTHON_PLACES, key);
  if (place)
    return place;
  char name[PYTHON_TEXT_SIZE], file[PYTHON_TEXT_SIZE];
  python_text (in, code->name, name);
  python_text (in, code->file, file);
  uint32_t line = python_line (in, code, position);
  if (in->failed || !(place = python->place_of (name, file, code->first_line)))
    return 0;
  place += line <= PYTHON_MAX_LINE ? line : 0;
  remember (python->places, PYTHON_PLACES, key, place);
  return place;
}

/* The native frames wait at the end of the stack's array, from NATIVE on,
   while the joined ones are written from its start.  */
struct join
{
  struct python *python;
  struct chain chain;
  struct python_code code;
  struct stack_frame *out;
  const struct stack_frame *limit;
  const struct stack_frame *native;
  const struct stack_frame *end;
  bool has_passed_loop;
  bool is_full;
};

static void
put (struct join *join, struct stack_frame frame)
{
  if (join->out < join->limit)
    *join->out++ = frame;
  else
    join->is_full = true;
}

static void
put_group (struct join *join, struct group group)
{
  struct python_reader *in = &join->chain.in;
  for (uintptr_t frame = group.first;
       group.count-- && !in->failed && !join->is_full;
       frame = python_word (in, frame, FRAME_PREVIOUS))
    {
      int32_t position = python_read_frame (in, frame, &join->code);
      if (in->failed || python_is_shim (&join->code))
        continue;
      uintptr_t place = place_in (join->python, in, &join->code, position);
      in->failed |= !place;
      put (join, (struct stack_frame){ place, join->native->sp,
                                       join->python->object });
    }
}

/* After a loop, pass those frames before END that only serve to enter it: the
   trampoline of -X perf, and all that a call of a Python function leads to. */
static void
skip_entry (struct join *join, const struct stack_frame *end)
{
  const struct python *python = join->python;
  if (join->native + 1 < end && !join->native->object
      && join->native[1].object == python->interpreter)
    join->native++;
  for (const struct stack_frame *frame = join->native;
       frame < end && frame < join->native + CALL_FRAMES
       && frame->object == python->interpreter;
       frame++)
    if (frame->address >= python->call_start
        && frame->address < python->call_end)
      {
        join->native = frame + 1;
        break;
      }
}

static void
put_native_up_to (struct join *join, const struct stack_frame *end)
{
  if (join->has_passed_loop)
    skip_entry (join, end);
  while (join->native < end)
    put (join, *join->native++);
}

/* The outer groups may be on no frame of a stack that is cut, or is that of a
   coroutine.  They must pass the checks all the same.  */
static void
join_groups (struct join *join)
{
  struct group group;
  bool is_lost = false;
  while (next_group (&join->chain, &group))
    {
      const struct stack_frame *loop
          = is_lost ? NULL
                    : loop_frame (join->python, join->native, join->end,
                                  group.anchor);
      is_lost = !loop;
      if (!loop || !group.count)
        continue;
      put_native_up_to (join, loop);
      put_group (join, group);
      join->native++;
      join->has_passed_loop = true;
    }
  put_native_up_to (join, join->end);
}

static bool
has_interpreter (const struct python *python, const struct stack *stack)
{
  for (size_t i = 0; i < stack->depth; i++)
    if (stack->frames[i].object == python->interpreter)
      return true;
  return false;
}

void
python_join_frames (struct python *python, struct memory *own,
                    struct memory *shared, struct stack *stack)
{
  uintptr_t thread
      = stack->depth <= MAX_STACK_DEPTH / 2 && has_interpreter (python, stack)
            ? find_thread (python, own, shared, stack)
            : 0;
  if (!thread)
    return;
  size_t size = stack->depth * sizeof *stack->frames;
  struct stack_frame *native = stack->frames + MAX_STACK_DEPTH - stack->depth;
  struct join join = { .python = python,
                       .chain = chain_of (python, own, thread),
                       .out = stack->frames,
                       .limit = native,
                       .native = native,
                       .end = native + stack->depth };
  __builtin_memcpy (native, stack->frames, size);
  join_groups (&join);
  if (join.chain.in.failed || join.out == stack->frames)
    __builtin_memcpy (stack->frames, native, size);
  else
    {
      stack->depth = join.out - stack->frames;
      stack->end = join.is_full ? GMON_WALK_TOO_DEEP : stack->end;
    }
}

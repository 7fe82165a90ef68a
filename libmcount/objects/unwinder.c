#include "libmcount/objects/unwinder.h"

#include "libmcount/base/kernel.h"
#include "libmcount/objects/objects.h"

enum
{
  /* How much more of its own stack a thread may come to trust in one walk.  */
  MAX_PAGES_LEARNT = 64
};

static struct code_range
find (struct address_space *space, uintptr_t address)
{
  struct object *object = object_at (address);
  (void)space;
  return object ? (struct code_range){ object->start, object->end, object }
                : (struct code_range){ 0 };
}

static const struct unwind_tables *
hold (void *object)
{
  return object_pin (object) ? &((struct object *)object)->tables : NULL;
}

static void
release (void *object)
{
  object_unpin (object);
}

void
unwinder_set_stack (struct unwinder *unwinder, uintptr_t top)
{
  unwinder->top = top;
  unwinder->known_low = 0;
  unwinder->known_high = 0;
}

/* A walk has gone from LOW to HIGH on one stack.  If that is the thread's own,
   it stays mapped for as long as the thread lives, so later walks need not
   probe it.  Any other may be freed.  */
static void
learn_stack (struct unwinder *unwinder, uintptr_t low, uintptr_t high)
{
  uintptr_t top = unwinder->top;
  if (low > top || (high < top && top - high > PROBE_SIZE))
    return;
  if (!unwinder->known_high)
    {
      uintptr_t last = high - 1;
      unwinder->known_high = last - last % PROBE_SIZE + PROBE_SIZE;
      unwinder->known_low = unwinder->known_high;
    }
  for (unsigned count = 0;
       count < MAX_PAGES_LEARNT && unwinder->known_low > low
       && is_readable (unwinder->known_low - PROBE_SIZE);
       count++)
    unwinder->known_low -= PROBE_SIZE;
}

/* Let STACK read the known part of the thread's stack above SP unchecked.
   Below SP, the program may have placed a guard page since.  */
static void
trust_stack (const struct unwinder *unwinder, uintptr_t sp,
             struct memory *stack)
{
  if (sp < unwinder->known_low || sp >= unwinder->known_high)
    return;
  stack->start = sp - sp % PROBE_SIZE;
  stack->size = unwinder->known_high - stack->start;
  stack->bytes = (const uint8_t *)stack->start;
}

void
unwind_context (struct unwinder *unwinder, const ucontext_t *context,
                struct stack *stack)
{
  struct own_memory data = own_memory (NULL), code = own_memory (NULL);
  struct address_space space
      = { &data.memory, &code.memory, find, hold, release };
  uintptr_t values[REGISTER_COUNT];
  for (unsigned number = 0; number < REGISTER_COUNT; number++)
    __builtin_memcpy (&values[number],
                      (const char *)context + context_offset (number),
                      sizeof *values);
  trust_stack (unwinder, values[STACK_REGISTER], space.stack);
  walk_interrupted (&unwinder->rules, &space, values, stack);
  if (!stack->is_split && stack->end == GMON_WALK_WHOLE)
    learn_stack (unwinder, values[STACK_REGISTER],
                 stack->frames[stack->depth - 1].sp);
}

void
unwind_blocked (struct unwinder *unwinder, uintptr_t pc, uintptr_t sp,
                struct stack *stack)
{
  struct own_memory data = own_memory (unwinder->stack_window);
  struct own_memory code = own_memory (unwinder->code_window);
  struct address_space space
      = { &data.memory, &code.memory, find, hold, release };
  walk_blocked (&unwinder->rules, &space, pc, sp, stack);
}

#include "libmcount/patch/x86_64/system_calls.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/lock.h"
#include "libmcount/patch/x86_64/hooks.h"
#include "libmcount/patch/x86_64/patches.h"
#include "libmcount/patch/x86_64/search.h"

#include <asm/prctl.h>

enum
{
  CLONE3 = 435,
  SYSCALL_SIZE = 2,
  LONGEST_RUN = 24,
  /* How far before a system call its number may be loaded.  */
  NUMBER_REACH = 96,
  /* The unwind data of clone ends just before its system call.  */
  UNDESCRIBED_REACH = 16
};

/* clang-format off */
static const uint8_t stub_end[] = {
  0x4c, 0x8d, 0x1d, 0, 0, 0, 0, /* lea ORIGINAL(%rip), %r11 */
  0x48, 0x8d, 0x0d, 6, 0, 0, 0, /* lea CLONE(%rip), %rcx */
  0xff, 0x25, 0, 0, 0, 0,       /* jmp *hook_system_call(%rip) */
  0x0f, 0x05,                   /* CLONE: syscall */
  0x4c, 0x8d, 0x1d, 0, 0, 0, 0, /* CLONED: lea ORIGINAL + 2(%rip), %r11 */
  0xff, 0x25, 0, 0, 0, 0        /* jmp *hook_cloned(%rip) */
};
/* clang-format on */

/* The offsets in that at which displacements end.  */
enum
{
  ORIGINAL_END = 7,
  FIRST_HOOK_END = 20,
  CLONED = 22,
  PAST_END = 29
};

struct watch_page
{
  void (*hooks[2]) (void);
  struct watch_stub
  {
    uint8_t run[LONGEST_RUN]; /* The moved instructions end with this.  */
    uint8_t end[sizeof stub_end];
  } stubs[MOST_WATCHES];
};

_Static_assert(sizeof (struct watch_page) <= WATCH_PAGE, "it is one page");

void *wrapped_handlers[MOST_HANDLERS];

/* The watched number that a mov loads shortly before CALL, or 0.  Only the
   stub can tell for sure.  */
static long
number_before (const uint8_t *call, const uint8_t *start)
{
  for (const uint8_t *at = call - JUMP_SIZE;
       at >= start && at >= call - NUMBER_REACH; at--)
    {
      long number = (*at & 0xf8) == 0xb8 || (*at & 0xf8) == 0xc0
                        ? load_int32 (at + 1)
                        : 0;
      if (number == SYS_clone || number == SYS_fork || number == CLONE3
          || number == SYS_rt_sigaction || number == SYS_arch_prctl)
        return number;
    }
  return 0;
}

/* Decode the function around PLACE up to the instruction that holds it.  Set
   *RUN to the last one before that has room for a jump, if what lies between
   could run anywhere.  Returns the instruction's start, or NULL.  */
static const uint8_t *
decode_up_to (const struct object *object, const uint8_t *place,
              struct x86_instruction *it, const uint8_t **run)
{
  struct eh_fde fde;
  if (!unwind_tables_find (&object->tables, (uintptr_t)place, &fde)
      && !unwind_tables_find (&object->tables,
                              (uintptr_t)place - UNDESCRIBED_REACH, &fde))
    return NULL;
  *run = NULL;
  for (const uint8_t *at = (const uint8_t *)fde.start;
       fde.start >= object->start
       && x86_decode (at, object->end - (uintptr_t)at, true, it);
       at += it->length)
    if (at + it->length > place)
      return at;
    else if (it->flow != X86_NEXT || it->is_pc_relative || is_system_call (it))
      *run = NULL;
    else if (it->length >= JUMP_SIZE)
      *run = at;
  return NULL;
}

struct finder
{
  struct watches *watches;
  const struct object *object;
  const uint8_t *segment;
  uintptr_t any_call; /* libc's function syscall, and its size.  */
  size_t any_call_size;
};

static void
try_system_call (const struct finder *finder, const uint8_t *place)
{
  struct watches *watches = finder->watches;
  struct x86_instruction it;
  const uint8_t *run;
  long number = number_before (place, finder->segment);
  if ((!number && (uintptr_t)place - finder->any_call >= finder->any_call_size)
      || decode_up_to (finder->object, place, &it, &run) != place || !run
      || place - run > LONGEST_RUN || watches->count == MOST_WATCHES)
    return;
  watches->has_clone |= number == SYS_clone;
  watches->sites[watches->count++]
      = (struct watch_site){ (uint8_t *)run, place - run };
}

/* rdgsbase and wrgsbase are f3 0f ae with 1 or 3 in the ModRM byte.  */
static void
try_gs_base (const struct finder *finder, const uint8_t *place)
{
  struct x86_instruction it;
  const uint8_t *run;
  if ((place[2] & 0xe8) == 0xc8 && place >= finder->segment + 2
      && (place[-1] == 0xf3 || place[-2] == 0xf3)
      && decode_up_to (finder->object, place, &it, &run) && it.map == 1
      && it.opcode == 0xae && it.repeat == 0xf3)
    finder->watches->sets_gs = true;
}

static void
try_place (void *context, const uint8_t *place)
{
  const struct finder *finder = context;
  if (place[1] == 0xae)
    try_gs_base (finder, place);
  /* Go makes its system calls on tiny stacks, and for threads of its own.  */
  else if (!finder->object->is_go)
    try_system_call (finder, place);
}

void
watches_find (struct watches *watches, const struct dynamic *dynamic,
              const struct object *object)
{
  struct finder finder = { .watches = watches, .object = object };
  const ElfW (Sym) *symbol = dynamic_find (dynamic, "syscall", NULL);
  if (symbol)
    {
      finder.any_call = dynamic->elf.bias + symbol->st_value;
      finder.any_call_size = symbol->st_size;
    }
  *watches = (struct watches){ 0 };
  for (size_t i = 0; i < dynamic->elf.segment_count; i++)
    {
      const ElfW (Phdr) *it = &dynamic->elf.segments[i];
      if (it->p_type != PT_LOAD || it->p_flags != (PF_R | PF_X))
        continue;
      finder.segment = (const uint8_t *)(dynamic->elf.bias + it->p_vaddr);
      search_pair (finder.segment, it->p_filesz, 0x0f, 0x05, (char)0xae,
                   try_place, &finder);
    }
}

void
watches_write (const struct watches *watches, uint8_t *memory)
{
  struct watch_page *page = (struct watch_page *)memory;
  page->hooks[0] = hook_system_call;
  page->hooks[1] = hook_cloned;
  for (unsigned i = 0; i < watches->count; i++)
    {
      const struct watch_site *site = &watches->sites[i];
      uint8_t *start = page->stubs[i].run + LONGEST_RUN - site->size;
      uint8_t *end = page->stubs[i].end, *call = site->start + site->size;
      struct x86_instruction first;
      memcpy (start, site->start, site->size);
      memcpy (end, stub_end, sizeof stub_end);
      aim (end + ORIGINAL_END, call);
      aim (end + FIRST_HOOK_END, &page->hooks[0]);
      aim (end + PAST_END, call + SYSCALL_SIZE);
      aim (end + sizeof stub_end, &page->hooks[1]);
      /* What follows must still decode as it did.  */
      x86_decode (start, site->size, true, &first);
      memset (site->start, 0x90, first.length);
      write_jump (site->start, start);
    }
}

uintptr_t
watch_origin (const uint8_t *memory, uintptr_t pc, bool *has_cloned)
{
  const struct watch_stub *stubs = ((const struct watch_page *)memory)->stubs;
  const uint8_t *end = stubs[(pc - (uintptr_t)stubs) / sizeof *stubs].end;
  uintptr_t call = (uintptr_t)target_before (end + ORIGINAL_END);
  *has_cloned = pc >= (uintptr_t)end + CLONED;
  if (pc < (uintptr_t)end)
    return call - ((uintptr_t)end - pc);
  return *has_cloned ? call + SYSCALL_SIZE : call;
}

/* The kernel's struct sigaction.  */
struct action
{
  void *handler;
  unsigned long rest[3];
};

static long
set_action (long number, const struct action *action, struct action *old,
            long set_size)
{
  const uintptr_t first = (uintptr_t)handler_trampolines;
  struct action wrapped;
  if (is_readable ((uintptr_t)action)
      && is_readable ((uintptr_t)(action + 1) - 8)
      && action->handler != SIG_DFL && action->handler != SIG_IGN)
    {
      size_t slot
          = claim_slot (wrapped_handlers, MOST_HANDLERS, action->handler);
      wrapped = *action;
      if (slot < MOST_HANDLERS)
        wrapped.handler = (void *)(first + slot * TRAMPOLINE_SIZE);
      action = &wrapped;
    }
  long result = arch_syscall (SYS_rt_sigaction, number, (long)action,
                              (long)old, set_size, 0, 0);
  size_t slot = !result && old
                    ? ((uintptr_t)old->handler - first) / TRAMPOLINE_SIZE
                    : MOST_HANDLERS;
  if (slot < MOST_HANDLERS)
    old->handler = wrapped_handlers[slot];
  return result;
}

long
watched_call (long a, long b, long c, long d, long number)
{
  if (number == SYS_rt_sigaction)
    return set_action (a, (const struct action *)b, (struct action *)c, d);
  if ((int)a == ARCH_SET_GS || (int)a == ARCH_GET_GS)
    patches_withdraw (USES_GS);
  return arch_syscall (number, a, b, c, d, 0, 0);
}

#include "libmcount/patch/detours.h"

#include "libmcount/base/bytes.h"
#include "libmcount/patch/x86_64/emit.h"
#include "libmcount/patch/x86_64/hooks.h"
#include "libmcount/patch/x86_64/patches.h"
#include "libmcount/patch/x86_64/system_calls.h"
#include "libmcount/state/thread.h"

_Static_assert(sizeof (struct detour) <= DETOUR_ROOM, "hooks.S has room");

/* What an entry stub borrows, in the order in which it pushes them.  */
static const int borrowed[] = { REG_RAX, REG_RCX };

/* A handler has changed where a context goes on.  It may keep contexts, and
   bring back one that shows a moved instruction from any later signal.  */
static bool handlers_switch_contexts;

static bool
find_origin (uintptr_t pc, struct origin *origin, bool *has_cloned)
{
  for (const struct patch *it = all_patches (); it; it = it->next)
    {
      const uint8_t *watches = LOAD (it->watches);
      if (watches && pc - (uintptr_t)watches < WATCH_PAGE)
        {
          origin->pc = watch_origin (watches, pc, has_cloned);
          return true;
        }
      if (patch_is_current (it) && origin_of (&it->code, pc, origin))
        return true;
    }
  return false;
}

bool
needs_detour (const ucontext_t *context)
{
  return LOAD (handlers_switch_contexts)
         || find_origin (context->uc_mcontext.gregs[REG_RIP],
                         &(struct origin){ 0 }, &(bool){ false });
}

void
detour_hide (struct detour *detour, ucontext_t *context)
{
  *detour = (struct detour){ 0 };
  if (!all_patches ())
    return;
  greg_t *registers = context->uc_mcontext.gregs;
  struct origin origin = { .pc = registers[REG_RIP] };
  bool has_cloned = false;
  find_origin (origin.pc, &origin, &has_cloned);
  /* The signal has come before the child's first instruction.  */
  if (has_cloned && registers[REG_RAX] == 0)
    counters_adopt_task ();
  detour->real_pc = registers[REG_RIP];
  detour->real_sp = registers[REG_RSP];
  detour->shown_pc = origin.pc;
  detour->shown_sp = detour->real_sp + origin.pushed;
  detour->borrowed = origin.borrowed;
  for (unsigned i = 0; i < origin.borrowed && i < COUNT_OF (borrowed); i++)
    {
      detour->scratch[i] = registers[borrowed[i]];
      registers[borrowed[i]] = ((const greg_t *)detour->shown_sp)[-1 - (int)i];
    }
  registers[REG_RIP] = (greg_t)detour->shown_pc;
  registers[REG_RSP] = (greg_t)detour->shown_sp;
}

/* The handler is counted as called from where the kernel would have it return
   to, which lies just below the context.  */
void
detour_hide_from_handler (struct detour *detour, ucontext_t *context,
                          siginfo_t *info)
{
  detour_hide (detour, context);
  /* The address of SIGFPE and SIGILL is that of the instruction.  */
  if (detour->real_pc && (uintptr_t)info->si_addr == detour->real_pc)
    info->si_addr = (void *)detour->shown_pc;
  if (current_thread)
    current_thread->outer_caller = ((const uintptr_t *)context)[-1];
}

void
detour_restore (const struct detour *detour, ucontext_t *context)
{
  if (!detour->real_sp)
    return;
  greg_t *registers = context->uc_mcontext.gregs;
  uintptr_t pc = registers[REG_RIP];
  if (pc == detour->shown_pc && detour->real_pc != pc
      && (uintptr_t)registers[REG_RSP] == detour->shown_sp)
    {
      for (unsigned i = 0; i < detour->borrowed && i < COUNT_OF (borrowed);
           i++)
        {
          ((greg_t *)detour->shown_sp)[-1 - (int)i] = registers[borrowed[i]];
          registers[borrowed[i]] = (greg_t)detour->scratch[i];
        }
      registers[REG_RIP] = (greg_t)detour->real_pc;
      registers[REG_RSP] = (greg_t)detour->real_sp;
    }
  else if (pc != detour->real_pc)
    {
      STORE (handlers_switch_contexts, true);
      for (const struct patch *it = all_patches (); it; it = it->next)
        if (patch_is_current (it))
          pc = moved_place_of (&it->code, pc);
      registers[REG_RIP] = (greg_t)pc;
    }
}

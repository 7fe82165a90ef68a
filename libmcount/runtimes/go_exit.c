#include "libmcount/runtimes/go_exit.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/calls.h"
#include "libmcount/base/lock.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/base/text.h"
#include "libmcount/objects/unwinder.h"

#include <sys/mman.h>

enum
{
  STACK_SIZE = 256 << 10
};

/* mov 8(%rsp), %edi; mov $SYS_exit_group, %eax; syscall; ret.  */
static const uint8_t usual_code[]
    = { 0x8b, 0x7c, 0x24, 0x08, 0xb8, 0xe7, 0, 0, 0, 0x0f, 0x05, 0xc3 };

static void (*finish_profile) (enum gmon_state);
static char *stack_top;

/* Go passes the status on the stack, where C has a structure this large.  */
struct go_arguments
{
  int32_t status;
  int32_t unused[7];
};

static void
finish_on_own_stack (void *unused)
{
  (void)unused;
  block_signals ();
  finish_profile (GMON_STATE_EXITED);
}

/* A goroutine's stack has room for little more than this frame.  */
static void
exit_for_go (struct go_arguments arguments)
{
  char *top = EXCHANGE (stack_top, NULL);
  if (top)
    arch_call_on_stack (finish_on_own_stack, NULL, top);
  arch_syscall (SYS_exit_group, arguments.status, 0, 0, 0, 0, 0);
}

static uint8_t *
find_exit (const struct object *program)
{
  const struct go_table *table = unwind_tables_go (&program->tables);
  struct go_function function;
  for (uint64_t index = 0; table && index < table->count; index++)
    if (go_function_at (table, index, &function)
        && same_string (function.name, "runtime.exit"))
      {
        uintptr_t start = function.entry + program->facts.bias;
        if (object_holds (program, start)
            && object_holds (program, start + sizeof usual_code)
            && !memcmp ((void *)start, usual_code, sizeof usual_code))
          return (uint8_t *)start;
      }
  return NULL;
}

static bool
protect (const uint8_t *code, int protection)
{
  uintptr_t page = (uintptr_t)code & -startup.page_size;
  return !SYSCALL (mprotect, page, (uintptr_t)code + sizeof usual_code - page,
                   PROT_READ | PROT_EXEC | protection);
}

void
go_watch_exit (struct object *program, void (*finish) (enum gmon_state))
{
  /* movabs $exit_for_go, %rax; jmp *%rax.  */
  uint8_t jump[sizeof usual_code] = { 0x48, 0xb8, [10] = 0xff, 0xe0 };
  memcpy (jump + 2, &(uintptr_t){ (uintptr_t)exit_for_go },
          sizeof (uintptr_t));
  signal_set mask = block_signals ();
  read_file_tables (program);
  uint8_t *code = find_exit (program);
  char *stack = code ? pages_map (STACK_SIZE) : NULL;
  if (stack && protect (code, PROT_WRITE))
    {
      finish_profile = finish;
      stack_top = stack + STACK_SIZE;
      memcpy (code, jump, sizeof jump);
      protect (code, 0);
    }
  restore_signals (mask);
}

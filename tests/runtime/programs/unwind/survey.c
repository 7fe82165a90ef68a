/* survey LIBRARY: holds what the unwinder reads from machine code against what
   the compiler has written in the unwind data, in every function.  */

#include "unwind/code.h"
#include "unwind/decode.h"
#include "unwind/search_table.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static struct unwind_tables tables;
static uintptr_t bias;
static struct memory code;
static unsigned decoded, misdecoded, traced, mistraced, untraced;

static int
find_library (struct dl_phdr_info *info, size_t size, void *name)
{
  (void)size;
  if (strcmp (basename (info->dlpi_name), name) != 0)
    return 0;
  bias = info->dlpi_addr;
  code = (struct memory){ bias, SIZE_MAX - bias, (const uint8_t *)bias, NULL };
  unwind_tables_init (&tables, bias, info->dlpi_phdr, info->dlpi_phnum);
  return 1;
}

static bool
is_same (struct column a, struct column b)
{
  return a.kind == b.kind && a.value == b.value;
}

static void
check_trace (const struct eh_fde *fde, uintptr_t pc)
{
  struct row stated, found;
  if (!row_from_fde (&tables.frames, fde, pc, &stated))
    return;
  if (code_trace (&code, pc, false, 2048, &found) != TRACE_ROW)
    untraced++;
  else if (stated.cfa.kind == found.cfa.kind
           && stated.cfa.base == found.cfa.base)
    {
      bool agrees = is_same (stated.cfa, found.cfa)
                    && is_same (stated.columns[RETURN_REGISTER],
                                found.columns[RETURN_REGISTER]);
      traced += agrees;
      mistraced += !agrees;
      if (!agrees)
        fprintf (stderr, "mistraced %#lx\n", pc - bias);
    }
}

static void
check_function (const struct eh_fde *fde)
{
  struct instruction it = { .next = fde->start };
  unsigned branches = 0;
  for (uintptr_t pc = it.next; pc < fde->end && decode (&code, pc, &it);
       pc = it.next)
    if (it.flow == FLOW_BRANCH && branches++ % 32 == 0)
      check_trace (fde, pc);
  decoded += it.next == fde->end;
  misdecoded += it.next != fde->end;
  if (it.next != fde->end)
    fprintf (stderr, "misdecoded %#lx\n", fde->start - bias);
}

int
main (int argc, char **argv)
{
  if (argc != 2 || !dlopen (argv[1], RTLD_LAZY)
      || !dl_iterate_phdr (find_library, argv[1]))
    return 1;
  for (size_t i = 0; i < tables.count; i++)
    {
      struct eh_fde fde;
      /* A signal trampoline's FDE starts one byte early.  */
      if (unwind_tables_find (&tables, tables.header + tables.index[i].start,
                              &fde)
          && !fde.cie.is_signal_frame)
        check_function (&fde);
    }
  printf ("%u %u %u %u %u\n", decoded, misdecoded, traced, mistraced,
          untraced);
  return 0;
}

/* Whether a classic file is of the object given with it.  It holds no build
   ID, but glibc's histogram ends where the code does, and each arc ends where
   a call to mcount returns.  */

#include "gprof-multi/load/classic.h"
#include "gprof-multi/object/calls.h"

#include <inttypes.h>

enum
{
  ARCS_TO_TRY = 1000,
  /* Other runtimes than glibc's record a function's start, or nearly.  */
  NEAR_START = 8,
  SMALLEST_PAGE = 4096,
  LARGEST_PAGE = 65536
};

bool
is_glibc_range (const struct classic_range *range)
{
  /* Half of the code's size, rounded up to a word.  */
  uint64_t half = (range->high - range->low) / 2;
  uint64_t size = 2 * (uint64_t)range->bin_count;
  return size >= half && size - half < 8 && size % 4 == 0 && size
         && range->low % 4 == 0 && range->high % 4 == 0;
}

static bool
can_be_callee (struct object *object, uint64_t address)
{
  struct code_function function;
  bool is_known = object_function_at (object, address, &function);
  if (is_known && address - function.start <= NEAR_START)
    return true;
  const struct object_facts *facts = object_facts (object);
  if (address < facts->code_start || address >= facts->code_end)
    return false;
  /* A debug file has no instructions.  */
  size_t size;
  return !calls_are_known (facts)
         || !object_bytes_at (object, facts->text_start, &size)
         || follows_call (object, address);
}

/* LD_PROFILE records the address that a symbol was bound to.  */
static bool
can_be_entry (struct object *object, uint64_t address)
{
  const struct object_facts *facts = object_facts (object);
  struct code_function function;
  if (object_function_at (object, address, &function))
    return address - function.start <= NEAR_START;
  return address >= facts->code_start && address < facts->code_end;
}

static bool
ends_with_code (struct object *object, const struct classic_reader *reader,
                uint64_t high)
{
  const struct object_facts *facts = object_facts (object);
  /* LD_PROFILE rounds up to a page, and a sum of its files keeps that.  */
  if (reader->layout == CLASSIC_LD_PROFILE
      || (high % SMALLEST_PAGE == 0 && high - facts->code_end < SMALLEST_PAGE))
    return high - facts->code_end < LARGEST_PAGE;
  if (high - facts->code_end < 4 || high - facts->text_end < 4)
    return true;
  /* Constant data may share the code's segment, and come after it.  */
  size_t size;
  return object_bytes_at (object, high - 4, &size) && size <= 4
         && high > facts->text_end && high < facts->code_end;
}

struct evidence
{
  bool is_from_glibc;
  bool ends_elsewhere;
  struct classic_range range; /* That of glibc's histogram.  */
  uint64_t tried;             /* Arcs.  */
  uint64_t stray;
};

/* glibc also records the calls that the executable makes into libraries that
   were built with -pg, by addresses that only that run had.  */
static bool
leaves_object (const struct evidence *found, const struct classic_arc *arc)
{
  return found->range.bin_count
         && (arc->callee < found->range.low
             || arc->callee >= found->range.high);
}

static struct evidence
gather_evidence (struct object *object, struct classic_reader *reader)
{
  struct evidence found = { 0 };
  bool is_ld_profile = reader->layout == CLASSIC_LD_PROFILE;
  uint64_t step = UINT64_C (2) * object_facts (object)->address_size;
  for (struct classic_item item;
       found.tried < ARCS_TO_TRY && classic_next (reader, &item);)
    if (item.tag == CLASSIC_HISTOGRAM && is_glibc_range (&item.range)
        && item.range.low % SMALLEST_PAGE == 0)
      {
        found.is_from_glibc = true;
        found.range = item.range;
        found.ends_elsewhere
            |= !ends_with_code (object, reader, item.range.high);
      }
    else if (item.tag == CLASSIC_ARC && !leaves_object (&found, &item.arc))
      {
        found.tried++;
        found.is_from_glibc &= is_ld_profile || item.arc.caller % step == 0;
        found.stray += !(is_ld_profile ? can_be_entry : can_be_callee) (
            object, item.arc.callee);
      }
  return found;
}

bool
classic_check_build (struct object *object, const char *file,
                     struct classic_reader reader)
{
  const struct object_facts *facts = object_facts (object);
  bool is_ld_profile = reader.layout == CLASSIC_LD_PROFILE;
  if (is_ld_profile && facts->is_program)
    return fail ("%s: does not match %s: LD_PROFILE writes the profile of a "
                 "library; give that library, not the executable",
                 file, facts->path);
  struct evidence found = gather_evidence (object, &reader);
  /* The code of two small programs often ends at one address.  */
  if ((found.ends_elsewhere && found.stray)
      || (found.is_from_glibc && 2 * found.stray > found.tried))
    return fail ("%s: does not match %s: it was written by another program "
                 "or another build; give the %s, or run this one again",
                 file, facts->path,
                 is_ld_profile ? "library that was profiled"
                               : "executable that wrote it");
  if (found.ends_elsewhere)
    warning ("%s: may be of another build than %s, whose code ends elsewhere",
             file, facts->path);
  else if (found.stray)
    warning ("%s: may be of another build than %s: %" PRIu64 " of %" PRIu64
             " arcs lead to no function's entry",
             file, facts->path, found.stray, found.tried);
  return true;
}

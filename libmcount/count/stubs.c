#include "libmcount/count/stubs.h"

#include "libmcount/base/bytes.h"
#include "libmcount/base/kernel.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/startup.h"
#include "libmcount/count/stub_code.h"

#include <sys/mman.h>

static struct stub_area *areas;

/* The sampler takes the stubs for part of the runtime.  */
static bool
announce (struct stub_area *area)
{
  uintptr_t start = (uintptr_t)area->code, end = (uintptr_t)area->slots;
  struct object model = { .start = start,
                          .end = end,
                          .is_runtime = true,
                          .stubs = area,
                          .path = "",
                          .facts = { .start = start, .end = end } };
  return objects_add (&model);
}

static struct stub_area *
new_area (size_t count)
{
  size_t code_size = round_up (count * STUB_SIZE, startup.page_size);
  size_t capacity = code_size / STUB_SIZE;
  size_t size = code_size + capacity * sizeof (struct stub_slot);
  uint8_t *code = pages_map (size);
  if (!code)
    return NULL;
  struct stub_slot *slots = (struct stub_slot *)(code + code_size);
  for (size_t i = 0; i < capacity; i++)
    arch_write_stub (code + i * STUB_SIZE, &slots[i]);

  struct stub_area *area = NULL;
  if (!SYSCALL (mprotect, code, code_size, PROT_READ | PROT_EXEC)
      && (area = keep_bytes (sizeof *area)))
    *area = (struct stub_area){
      .next = areas, .code = code, .slots = slots, .capacity = capacity
    };
  if (area && announce (area))
    return areas = area;
  SYSCALL (munmap, code, size);
  return NULL;
}

struct stub_area *
stubs_reserve (struct object *library, size_t count, enum gmon_type type)
{
  /* A library that is merely closed may still be called, as at exit.  */
  struct stub_area *best = NULL;
  for (struct stub_area *area = areas; area; area = area->next)
    if ((area->library == library || area->library->state == OBJECT_GONE)
        && area->capacity >= count
        && (!best || area->capacity < best->capacity))
      best = area;
  if (!best && !(best = new_area (count)))
    return NULL;
  best->library = library;
  best->used = 0;
  best->type = type;
  return best;
}

static uintptr_t
add_slot (struct stub_area *area, struct stub_slot slot)
{
  area->slots[area->used] = slot;
  return (uintptr_t)area->code + area->used++ * STUB_SIZE;
}

uintptr_t
stubs_add (struct stub_area *area, uintptr_t function, uintptr_t target)
{
  return add_slot (
      area, (struct stub_slot){ function, target, hook_libcall, area->type });
}

uintptr_t
stubs_add_resolver (struct stub_area *area, uintptr_t resolver)
{
  uintptr_t stub = add_slot (
      area, (struct stub_slot){ resolver, 0, hook_libcall, GMON_IFUNC_ARCS });
  return add_slot (
      area, (struct stub_slot){ resolver, stub, hook_resolver, area->type });
}

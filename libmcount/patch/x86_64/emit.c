#include "libmcount/patch/x86_64/emit.h"

#include "gmon/format.h"
#include "libmcount/patch/x86_64/scan.h"

/* Names of the form X_END are the offsets at which a field of 4 bytes ends. */

/* Goes on only if the slot is bound to the object's own function.  The lazy
   binder changes %r11 too.  */
static const uint8_t guard[] = {
  0x4c, 0x8d, 0x1d, 0, 0, 0, 0, /* lea FUNCTION(%rip), %r11 */
  0x4c, 0x39, 0x1d, 0, 0, 0, 0, /* cmp %r11, SLOT(%rip) */
  0x0f, 0x85, 0,    0, 0, 0     /* jne PLT */
};

/* incq %gs:COUNTER.  One instruction is safe from signal handlers.  */
static const uint8_t increment[]
    = { 0x65, 0x48, 0xff, 0x04, 0x25, 0, 0, 0, 0 };

/* A slot holds an arc's distance from the base of %gs.  An empty one thus
   leads to that base, where no caller matches.  */
/* clang-format off */
static const uint8_t probe[] = {
  0, 0, 0, 0,                               /* .long FUNCTION - . */
  0xff, 0x15, 0, 0, 0, 0,                   /* MISS: call *HOOK(%rip) */
  0xeb, 37,                                 /* jmp DONE */
  0x50,                                     /* START: push %rax */
  0x51,                                     /* push %rcx */
  0x48, 0x8b, 0x4c, 0x24, 0x10,             /* mov 16(%rsp), %rcx */
  0x69, 0xc1, 0x47, 0x86, 0xc8, 0x61,       /* imul $FACTOR, %ecx, %eax */
  0xc1, 0xe8, 32 - CACHE_WINDOW_BITS,       /* shr $BITS, %eax */
  0x65, 0x48, 0x8b, 0x04, 0xc5, 0, 0, 0, 0, /* mov %gs:SLOT(,%rax,8), %rax */
  0x65, 0x48, 0x39, 0x48,                   /* cmp %rcx, %gs:caller(%rax) */
  offsetof (struct gmon_arc, caller),
  0x75, (uint8_t)-40,                       /* jne MISS */
  0x65, 0x48, 0xff, 0x40,                   /* incq %gs:calls(%rax) */
  offsetof (struct gmon_arc, calls),
  0x59,                                     /* DONE: pop %rcx */
  0x58                                      /* pop %rax */
};
/* clang-format on */

enum
{
  GUARD_FUNCTION_END = 7,
  GUARD_SLOT_END = 14,
  PROBE_FUNCTION_END = 4,
  PROBE_HOOK_END = 10,
  PROBE_START = 12,
  PROBE_PUSHED = 14,
  PROBE_SLOT_END = 37,
  PROBE_DONE = 49,
  /* The hook's address comes before all stubs.  */
  FIRST_STUB = 16,
  FETCH_BLOCK = 64,
  LOOK_AHEAD = 8 /* Sites.  */
};

static void
store_before (uint8_t *end, uint32_t value)
{
  __builtin_memcpy (end - sizeof value, &value, sizeof value);
}

/* Most copies are of the few bytes that a jump takes the place of.  */
static inline void
copy_bytes (uint8_t *to, const uint8_t *from, size_t size)
{
  if (size >= 4 && size <= 8)
    {
      __builtin_memcpy (to, from, 4);
      __builtin_memcpy (to + size - 4, from + size - 4, 4);
    }
  else
    for (size_t i = 0; i < size; i++)
      to[i] = from[i];
}

static void
write_nop (uint8_t *at, size_t size)
{
  /* nopl with a displacement of 1 or 4 bytes, after at most one prefix.  */
  static const uint8_t short_nop[] = { 0x66, 0x0f, 0x1f, 0x44, 0, 0 };
  static const uint8_t long_nop[] = { 0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0 };
  copy_bytes (at,
              size > sizeof short_nop ? long_nop
                                      : short_nop + sizeof short_nop - size,
              size);
}

static size_t
guard_size (const struct site *site)
{
  return site->kind == SITE_PLT ? sizeof guard : 0;
}

/* What comes before the copy in SITE's stub.  */
static size_t
head_size (const struct site *site)
{
  return site->kind == SITE_LOOP ? 0 : guard_size (site) + sizeof increment;
}

/* What to leave out before SIZE bytes at AT.  Code that lies across two blocks
   takes longer to fetch.  */
static size_t
padding (size_t at, size_t size)
{
  size_t rest = -at % FETCH_BLOCK;
  return rest < size && size <= FETCH_BLOCK && rest < FETCH_BLOCK / 2 ? rest
                                                                      : 0;
}

uint32_t
emit_layout (struct code *code)
{
  size_t at = FIRST_STUB;
  uint32_t site_count = 0;
  for (struct site *site = code->sites; site < code->sites + code->site_count;
       site++)
    if (site->kind != SITE_HOOK)
      {
        size_t size = head_size (site) + code->parts[site->callee].copy_size;
        site->stub = at += padding (at, size);
        at += size;
        site_count++;
      }
  for (struct part *part = code->parts; part < code->parts + code->part_count;
       part++)
    {
      size_t size = sizeof probe + part->copy_size;
      part->stub = at;
      if (part->flags & PART_HAS_ENTRY)
        {
          part->stub += padding (at + PROBE_START, size - PROBE_START);
          at = part->stub + size;
          code->entry_count++;
        }
    }
  code->stubs_size = at;
  return site_count;
}

/* A walk over the moved instructions of a part and their copies.  */
struct walk
{
  uint32_t at;
  uint32_t copy_at; /* From the start of the copy.  */
  struct x86_instruction it;
};

static struct walk
start_walk (const struct part *part)
{
  return (struct walk){ .at = part_entry (part), .it.opcode = 0x90 };
}

/* False once WALK is past the last of them.  */
static bool
step (const struct code *code, const struct part *part, struct walk *walk)
{
  uint8_t restored[X86_MAX_LENGTH];
  walk->copy_at += copy_size (&walk->it);
  walk->at += walk->it.length;
  uint32_t offset = walk->at - part_entry (part);
  if (offset >= part->moved)
    return false;
  const uint8_t *bytes = code->text + walk->at;
  size_t size = part->moved - offset;
  if (part->flags & PART_IS_OVERWRITTEN && offset < JUMP_SIZE)
    {
      size = size < sizeof restored ? size : sizeof restored;
      for (size_t i = 0; i < size; i++)
        restored[i]
            = offset + i < JUMP_SIZE ? part->original[offset + i] : bytes[i];
      bytes = restored;
    }
  return x86_decode (bytes, size, true, &walk->it);
}

/* The place in COPY of the instruction at TARGET, if it is a moved one.  */
static const uint8_t *
place_in_copy (const struct code *code, const struct part *part,
               const uint8_t *copy, const uint8_t *target)
{
  uintptr_t at = (uintptr_t)target - (uintptr_t)code->text;
  if (at - part->start >= (uintptr_t)part->kept + part->moved)
    return target;
  for (struct walk walk = start_walk (part); step (code, part, &walk);)
    if (walk.at == at || at == part->start)
      return copy + walk.copy_at;
  return target;
}

/* Write the instruction of WALK at TO, and return its end.  A call becomes the
   jump that it ends with.  */
static uint8_t *
move_instruction (const struct code *code, const struct part *part,
                  const uint8_t *copy, const struct walk *walk, uint8_t *to)
{
  const struct x86_instruction *it = &walk->it;
  const uint8_t *from = code->text + walk->at;
  uintptr_t next = (uintptr_t)from + it->length;
  if (is_direct (it))
    {
      const uint8_t *target = (const uint8_t *)(next + it->immediate);
      if (it->flow == X86_BRANCH)
        *to++ = 0x0f;
      write_jump (to, is_call (it) ? target
                                   : place_in_copy (code, part, copy, target));
      if (it->flow == X86_BRANCH)
        *to = 0x80 | (it->opcode & 15);
      return to + JUMP_SIZE;
    }
  copy_bytes (to, from, it->length);
  if (it->is_pc_relative)
    store_before (to + it->displacement_at + 4,
                  (uint32_t)it->displacement
                      + ((uintptr_t)from - (uintptr_t)to));
  if (it->flow == X86_INDIRECT_CALL) /* From ff /2 to ff /4.  */
    to[it->displacement_at - 1] ^= 0x10 ^ 0x20;
  return to + it->length;
}

/* Returns the size of what is written.  */
static uint32_t
move_instructions (const struct code *code, const struct part *part,
                   uint8_t *copy)
{
  struct walk walk = start_walk (part);
  while (step (code, part, &walk))
    {
      uint8_t *to = copy + walk.copy_at;
      if (is_call (&walk.it))
        {
          uintptr_t back = (uintptr_t)code->text + walk.at + walk.it.length;
          uint8_t *end
              = move_instruction (code, part, copy, &walk, to + PUSH_SIZE);
          to[0] = 0xff; /* push END(%rip) */
          to[1] = 0x35;
          aim (to + PUSH_SIZE, end);
          __builtin_memcpy (end, &back, sizeof back);
        }
      else if (!is_nop (&walk.it))
        move_instruction (code, part, copy, &walk, to);
    }
  return walk.copy_at;
}

static inline void
write_copy (const struct code *code, const struct part *part, uint8_t *copy)
{
  const uint8_t *entry = code->text + part_entry (part);
  uint32_t size = part->moved;
  if (part->flags & PART_MOVES_PLAINLY)
    copy_bytes (copy, entry, size);
  else if (size)
    size = move_instructions (code, part, copy);
  if (size < part->copy_size)
    write_jump (copy + size, entry + part->moved);
}

static void
redirect_site (const struct code *code, const struct site *site,
               uint32_t counter)
{
  uint8_t *stub = code->stubs + site->stub, *end = code->text + site->end;
  if (site->kind == SITE_PLT)
    {
      const uint8_t *plt = target_before (end);
      __builtin_memcpy (stub, guard, sizeof guard);
      aim (stub + GUARD_FUNCTION_END,
           code->text + code->parts[site->callee].start);
      aim (stub + GUARD_SLOT_END, (const void *)plt_slot (plt, SIZE_MAX));
      aim (stub + sizeof guard, plt);
    }
  if (site->kind != SITE_LOOP)
    {
      __builtin_memcpy (stub + guard_size (site), increment, sizeof increment);
      store_before (stub + head_size (site), counter);
    }
  aim (end, stub);
}

static void
redirect_entry (const struct code *code, struct part *part, uint32_t slot)
{
  uint8_t *stub = code->stubs + part->stub;
  uint8_t *entry = code->text + part_entry (part);
  __builtin_memcpy (stub, probe, sizeof probe);
  aim (stub + PROBE_HOOK_END, code->stubs);
  aim (stub + PROBE_FUNCTION_END, code->text + part->start);
  store_before (stub + PROBE_SLOT_END, slot);
  write_copy (code, part, stub + sizeof probe);

  copy_bytes (part->original, entry,
              part->moved < JUMP_SIZE ? part->moved : JUMP_SIZE);
  part->flags |= PART_IS_OVERWRITTEN;
  if (part->hop)
    {
      *entry++ = 0xeb;
      *entry++ = part->hop;
    }
  write_jump (entry + part->hop, stub + PROBE_START);
}

/* The sites are redirected before any code is copied, so that the copies of
   sites lead to their stubs too.  */
void
emit_all (struct code *code, uint32_t counters, uint32_t cache,
          void (*hook) (void))
{
  struct site *end = code->sites + code->site_count, *kept = code->sites;
  __builtin_memcpy (code->stubs, &hook, sizeof hook);
  for (const struct site *site = code->sites; site < end; site++)
    if (site->kind == SITE_HOOK)
      write_nop (code->text + site->end - site->callee, site->callee);
    else
      {
        redirect_site (code, site,
                       counters + (kept - code->sites) * sizeof (uint64_t));
        *kept++ = *site;
      }
  code->site_count = kept - code->sites;
  for (const struct site *site = code->sites; site < kept; site++)
    {
      const struct part *callee = &code->parts[site->callee];
      /* The callees lie all over the object.  */
      if (site + LOOK_AHEAD < kept)
        __builtin_prefetch (code->text
                            + code->parts[site[LOOK_AHEAD].callee].start);
      write_copy (code, callee, code->stubs + site->stub + head_size (site));
    }
  for (uint32_t i = 0; i < code->part_count; i++)
    if (code->parts[i].flags & PART_HAS_ENTRY)
      {
        redirect_entry (code, &code->parts[i], cache);
        cache += sizeof (uintptr_t);
      }
}

void
emit_without_counting (const struct code *code, uint8_t *stubs)
{
  for (const struct site *site = code->sites;
       site < code->sites + code->site_count; site++)
    if (site->kind != SITE_LOOP)
      write_nop (stubs + site->stub + guard_size (site), sizeof increment);
  for (uint32_t i = 0; i < code->part_count; i++)
    if (code->parts[i].flags & PART_HAS_ENTRY)
      write_jump (stubs + code->parts[i].stub + PROBE_PUSHED,
                  stubs + code->parts[i].stub + PROBE_DONE);
}

uintptr_t
entry_function (const uint8_t *back)
{
  return (uintptr_t)target_before (back - PROBE_HOOK_END + PROBE_FUNCTION_END);
}

uint32_t
entry_slot (const uint8_t *back, uintptr_t caller)
{
  uint32_t hash = (uint32_t)caller * CACHE_HASH_FACTOR;
  return load_int32 (back - PROBE_HOOK_END + PROBE_SLOT_END - 4)
         + (hash >> (32 - CACHE_WINDOW_BITS)) * sizeof (uintptr_t);
}

/* The last of COUNT items, STRIDE bytes apart, whose key is at most WANTED; or
   the first.  KEYS is the first one's key.  */
static size_t
search (const uint32_t *keys, size_t stride, size_t count, uint32_t wanted)
{
  size_t found = 0;
  for (size_t left = count; left > 1; left -= left / 2)
    if (keys[(found + left / 2) * (stride / sizeof *keys)] <= wanted)
      found += left / 2;
  return found;
}

/* The item of TABLE that search finds by FIELD.  */
#define FIND(table, count, field, wanted)                                     \
  (&(table)[search (&(table)->field, sizeof *(table), count, wanted)])

static struct origin
origin_in_copy (const struct code *code, const struct part *part,
                uint32_t offset)
{
  struct walk walk = start_walk (part);
  while (step (code, part, &walk)
         && walk.copy_at + copy_size (&walk.it) <= offset)
    continue;
  bool has_pushed = is_call (&walk.it) && offset > walk.copy_at;
  return (struct origin){ (uintptr_t)code->text + walk.at,
                          has_pushed ? sizeof (uintptr_t) : 0, 0 };
}

static struct origin
origin_in_site (const struct code *code, uint32_t at)
{
  const struct site *site = FIND (code->sites, code->site_count, stub, at);
  const struct part *part = &code->parts[site->callee];
  uint32_t offset = at - site->stub;
  if (offset >= head_size (site))
    return origin_in_copy (code, part, offset - head_size (site));
  const uint8_t *pc
      = offset < guard_size (site)
            ? target_before (code->stubs + site->stub + sizeof guard)
            : code->text + part->start;
  return (struct origin){ .pc = (uintptr_t)pc };
}

static struct origin
origin_in_entry (const struct code *code, uint32_t at)
{
  const struct part *part = FIND (code->parts, code->part_count, stub, at);
  uint32_t offset = at - part->stub;
  if (offset >= sizeof probe)
    return origin_in_copy (code, part, offset - sizeof probe);
  unsigned borrowed = offset == PROBE_START ? 0
                      : offset == PROBE_START + 1 || offset == PROBE_DONE + 1
                          ? 1
                          : 2;
  return (struct origin){ (uintptr_t)code->text + part_entry (part),
                          borrowed * sizeof (uintptr_t), borrowed };
}

bool
origin_of (const struct code *code, uintptr_t pc, struct origin *origin)
{
  uintptr_t at = pc - (uintptr_t)code->text;
  if (at < code->size)
    {
      const struct part *part
          = FIND (code->parts, code->part_count, start, at);
      if (at < part_end (part) || at + JUMP_SIZE > code->size
          || code->text[at] != 0xe9)
        return false;
      pc = (uintptr_t)target_before (code->text + at + JUMP_SIZE);
    }
  at = pc - (uintptr_t)code->stubs;
  if (at < FIRST_STUB || at >= code->stubs_size)
    return false;
  *origin = at < code->parts->stub ? origin_in_site (code, at)
                                   : origin_in_entry (code, at);
  return true;
}

uintptr_t
moved_place_of (const struct code *code, uintptr_t pc)
{
  uintptr_t at = pc - (uintptr_t)code->text;
  if (at >= code->size)
    return pc;
  const struct part *part = FIND (code->parts, code->part_count, start, at);
  if (!(part->flags & PART_HAS_ENTRY) || at <= part_entry (part))
    return pc;
  return (uintptr_t)place_in_copy (code, part,
                                   code->stubs + part->stub + sizeof probe,
                                   (const uint8_t *)pc);
}

void
restore_entries (const struct code *code, uintptr_t address, uint8_t *bytes,
                 size_t size)
{
  int64_t first = (int64_t)(address - (uintptr_t)code->text);
  int64_t end = first + (int64_t)size;
  if (end <= 0 || first >= code->size)
    return;
  for (const struct part *part
       = FIND (code->parts, code->part_count, start, first > 0 ? first : 0);
       part < code->parts + code->part_count && part->start < end; part++)
    for (unsigned i = 0;
         part->flags & PART_IS_OVERWRITTEN && i < JUMP_SIZE && i < part->moved;
         i++)
      {
        int64_t at = (int64_t)part_entry (part) + i;
        if (at >= first && at < end)
          bytes[at - first] = part->original[i];
      }
}

uintptr_t
past_probe (const struct code *code, uintptr_t function)
{
  uintptr_t at = function - (uintptr_t)code->text;
  const struct part *part = FIND (code->parts, code->part_count, start, at);
  return part->start == at && part->flags & PART_HAS_ENTRY
             ? (uintptr_t)code->stubs + part->stub + sizeof probe
             : 0;
}

#include "libmcount/runtimes/jit.h"

#include "gmon/digest.h"
#include "libmcount/base/bytes.h"
#include "libmcount/base/clock.h"
#include "libmcount/base/pages.h"
#include "libmcount/store/names.h"
#include "libmcount/store/notes.h"

#define SETTLING_PAUSE (250 * MILLISECOND)

enum
{
  MAX_SITES = 1 << 18,
  /* Runtimes patch the targets of calls and the addresses of objects.  */
  MAX_PATCHED = 12
};

/* A site is a sampled address whose name is not yet known, because the runtime
   buffers its log or writes it at the end.  It has a place in [jit] of its
   own, which gets a name later.  Sites are numbered from 1.  */
struct site
{
  struct site_key
  {
    uint64_t address;
    uint64_t entry;       /* The last that covered it then, or 0.  */
    uint64_t is_outdated; /* ENTRY was about code that had gone by then.  */
    uint8_t code[CODE_KEPT];
  } key;
  struct period seen;
  uint64_t place;
  uint32_t next;
  bool is_settled;
};

struct jit_state
{
  struct jit_file file;
  gmon_ref object;
  bool has_noted_user;
  bool has_noted_limit;
  int64_t next_settling;
  int64_t settled_until; /* What the file's KNOWN_UNTIL was then.  */
  size_t unsettled;
  struct pool sites;
  uint32_t buckets[JIT_BUCKETS];
};

/* What the log says of an address during a period.  */
struct candidates
{
  uint32_t sure; /* The last entry that was logged before it.  */
  /* An entry that may have been logged in it.  If there is no other, one that
     was logged after it.  */
  uint32_t unsure;
  bool disagree;
};

static struct candidates
find_candidates (const struct jit_log *log, uint64_t address,
                 struct period period)
{
  struct candidates found = { 0 };
  uint32_t later = 0;
  for (uint32_t number = UINT32_MAX;
       !found.sure && !found.disagree
       && (number = jit_log_find (log, address, number));)
    {
      struct period logged = jit_log_entry (log, number)->logged;
      if (logged.first > period.last)
        {
          later = number;
          continue;
        }
      found.disagree = found.unsure
                       && !same_string (jit_log_name (log, number),
                                        jit_log_name (log, found.unsure));
      *(logged.last <= period.first ? &found.sure : &found.unsure) = number;
    }
  if (!found.sure && !found.unsure)
    found.unsure = later;
  return found;
}

/* Code that cannot be read any more has not been replaced by other code.  */
static bool
is_still_there (struct memory *code, uint64_t address, const uint8_t *before,
                size_t size)
{
  uint8_t now[CODE_KEPT];
  size = memory_copy (code, address, now, size);
  unsigned patched = 0;
  for (size_t i = 0; i < size; i++)
    patched += now[i] != before[i];
  return patched <= MAX_PATCHED;
}

static struct code_name
name_of (const struct jit_log *log, uint32_t number)
{
  return (struct code_name){ .name = jit_log_name (log, number),
                             .file = "",
                             .size = 1 };
}

/* The entry that followed OUTDATED at ADDRESS, if just one has.  */
static struct candidates
find_successor (const struct jit_log *log, uint64_t address, uint32_t outdated)
{
  uint32_t last = jit_log_find (log, address, UINT32_MAX);
  if (last == outdated)
    return (struct candidates){ 0 };
  return (struct candidates){
    .unsure = last, .disagree = jit_log_find (log, address, last) != outdated
  };
}

static void
settle_site (struct jit *jit, struct site *site, struct memory *code)
{
  struct jit_state *state = jit->state;
  const struct jit_log *log = &state->file.log;
  const struct site_key *key = &site->key;
  struct candidates found
      = key->is_outdated ? find_successor (log, key->address, key->entry)
                         : find_candidates (log, key->address, site->seen);
  if (!found.sure && !found.unsure)
    return;
  site->is_settled = true;
  state->unsettled--;
  if (found.disagree
      || (!found.sure
          && !is_still_there (code, key->address, key->code, CODE_KEPT)))
    return;
  struct code_name name
      = name_of (log, found.sure ? found.sure : found.unsure);
  name_reserved (jit->store,
                 (struct gmon_frame){ site->place, 0, state->object }, &name);
}

/* Settle the sites that were last seen by the time UNTIL.  */
static void
settle (struct jit *jit, struct memory *code, int64_t until)
{
  struct jit_state *state = jit->state;
  struct site *sites = state->sites.items;
  if (!state->file.log.entries.size || state->file.log.is_full)
    return;
  for (size_t i = 0; state->unsettled && i < state->sites.size / sizeof *sites;
       i++)
    if (!sites[i].is_settled && sites[i].seen.last <= until)
      settle_site (jit, &sites[i], code);
}

static void
note_trouble (struct jit *jit)
{
  struct jit_state *state = jit->state;
  if (state->file.is_foreign && !EXCHANGE (state->has_noted_user, true))
    add_note (jit->store,
              WORDS ("a perf map or jitdump with this process's ID belongs to"
                     " another user, and was not read"));
  if (state->file.log.is_full && !EXCHANGE (state->has_noted_limit, true))
    add_note (jit->store,
              WORDS (state->file.path, " is too large to keep in memory, so"
                                       " later generated code has no names"));
}

/* The place of the site with KEY, whose code is filled in here.  */
static uint64_t
place_of_site (struct jit *jit, struct memory *code, struct site_key key,
               int64_t time)
{
  struct jit_state *state = jit->state;
  memory_copy (code, key.address, key.code, sizeof key.code);
  uint32_t *bucket
      = &state->buckets[gmon_digest (0, &key, sizeof key) % JIT_BUCKETS];
  struct site *site;
  for (uint32_t number = *bucket; number; number = site->next)
    {
      site = (struct site *)state->sites.items + (number - 1);
      if (memcmp (&site->key, &key, sizeof key) != 0)
        continue;
      /* What is still in a buffer may give the address another name.  */
      if (site->is_settled && !state->file.is_current)
        break;
      site->seen.last = greater (site->seen.last, time);
      return site->place;
    }
  if (state->sites.size >= MAX_SITES * sizeof *site)
    return 0;
  struct gmon_frame place = reserve_name (jit->store, NAMED_JIT);
  if (!place.address || !(site = pool_add (&state->sites, sizeof *site)))
    return 0;
  *site = (struct site){ key, { time, time }, place.address, *bucket, false };
  *bucket = state->sites.size / sizeof *site;
  state->object = place.object;
  state->unsettled++;
  return site->place;
}

/* The address in [jit] for ADDRESS at TIME, or 0.  */
static uint64_t
place_of (struct jit *jit, struct memory *code, uint64_t address, int64_t time)
{
  struct jit_state *state = jit->state;
  const struct jit_log *log = &state->file.log;
  struct candidates found
      = find_candidates (log, address, (struct period){ time, time });
  if (found.disagree || log->is_full)
    return 0;
  struct site_key key = { .address = address, .entry = found.sure };
  if (!found.sure || time > state->file.known_until)
    return place_of_site (jit, code, key, time);
  struct jit_entry *entry = jit_log_entry (log, found.sure);
  size_t size = lesser (entry->size, CODE_KEPT);
  /* A log can seem complete and not be: Java's is a snapshot.  From outside,
     the code is read too late to tell.  */
  key.is_outdated = entry->place && !jit->process.outer_pid
                    && !is_still_there (code, entry->start, entry->code, size);
  if (key.is_outdated)
    return place_of_site (jit, code, key, time);
  if (!entry->place)
    {
      memory_copy (code, entry->start, entry->code, size);
      struct code_name name = name_of (log, found.sure);
      struct gmon_frame place = intern_name (jit->store, NAMED_JIT, &name);
      entry->place = place.address;
      state->object = place.address ? place.object : state->object;
    }
  return entry->place;
}

/* Learn what had been logged by TIME; return that, or the present for 0.  */
static int64_t
catch_up (struct jit *jit, struct memory *code, int64_t time)
{
  struct jit_state *state = jit->state;
  if (time && time <= state->file.checked_at)
    return time;
  int64_t now = clock_now (CLOCK_MONOTONIC);
  jit_file_follow (&state->file, now, false);
  note_trouble (jit);
  if (now >= state->next_settling
      && state->file.known_until != state->settled_until)
    {
      state->next_settling = now + SETTLING_PAUSE;
      state->settled_until = state->file.known_until;
      settle (jit, code, state->settled_until);
    }
  return time ? time : now;
}

void
jit_start (struct jit *jit, struct store *store,
           const struct jit_process *process)
{
  *jit = (struct jit){ .store = store, .process = *process };
}

gmon_ref
jit_name_frames (struct jit *jit, struct memory *code, struct stack *stack,
                 int64_t time, void *handle)
{
  struct stack_frame *frame = stack->frames, *end = frame + stack->depth;
  gmon_ref object = 0;
  while (frame < end && frame->object)
    frame++;
  if (frame == end || !jit->store)
    return 0;
  lock_take (&jit->lock);
  if (!jit->state && (jit->state = pages_map (sizeof *jit->state)))
    jit->state->file.process = jit->process;
  if (jit->state)
    for (time = catch_up (jit, code, time); frame < end; frame++)
      {
        uint64_t place
            = frame->object ? 0 : place_of (jit, code, frame->address, time);
        if (!place)
          continue;
        frame->address = place;
        frame->object = handle;
        object = jit->state->object;
      }
  lock_release (&jit->lock);
  return object;
}

bool
jit_awaits_names (struct jit *jit)
{
  lock_take (&jit->lock);
  bool awaits = jit->state && jit->state->unsettled;
  lock_release (&jit->lock);
  return awaits;
}

void
jit_offer_buffer (struct jit *jit, int fd, struct memory *memory,
                  uintptr_t address, size_t size)
{
  lock_take (&jit->lock);
  if (jit->state)
    jit_file_add_buffer (&jit->state->file, clock_now (CLOCK_MONOTONIC), fd,
                         (struct jit_buffer){ memory, address, size });
  lock_release (&jit->lock);
}

void
jit_finish (struct jit *jit, struct memory *code)
{
  lock_take (&jit->lock);
  if (jit->state && jit->state->unsettled)
    {
      jit_file_follow (&jit->state->file, clock_now (CLOCK_MONOTONIC), true);
      note_trouble (jit);
      settle (jit, code, INT64_MAX);
    }
  lock_release (&jit->lock);
}

void
jit_free (struct jit *jit)
{
  if (jit->state)
    {
      jit_log_free (&jit->state->file.log);
      pool_free (&jit->state->sites);
      SYSCALL (munmap, jit->state, sizeof *jit->state);
    }
  *jit = (struct jit){ 0 };
}

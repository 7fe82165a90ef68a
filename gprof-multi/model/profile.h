/* Any number of profile files, classic or extended, merged into one and tied
   to functions.  Analyses and reports start from here.  Items refer to each
   other by index, or by NO_INDEX.  Addresses are link-time ones.  */

#ifndef GPROF_MULTI_MODEL_PROFILE_H
#define GPROF_MULTI_MODEL_PROFILE_H

#include "gprof-multi/model/run.h"
#include "gprof-multi/object/object.h"
#include "gprof-multi/support/map.h"
#include "gprof-multi/support/memory.h"

/* One build of one file, however often and wherever it was loaded.  */
struct profile_object
{
  char *path;
  char *label; /* As much of PATH's end as tells it apart; printable.  */
  /* The source of its names, for loading and naming alone; reports go by the
     fields below.  NULL if that build cannot be found.  */
  struct object *file;
  const char *soname; /* The name that it is linked by, or NULL.  */
  char *real_path; /* Where PATH led during the run, if elsewhere; or NULL.  */
  const char *file_path; /* Of its ELF file on this machine, or NULL.  */
  uint64_t modified_ns;  /* The time of that file, or 0.  */
  bool is_found;
  bool is_borrowed; /* FILE is not the profile's to close.  */
  bool
      is_named; /* It is [kernel] or the like, whose addresses mean nothing. */
  uint64_t build; /* Equal for one build, or 0 if that is not known.  */
  bool is_executable;
  bool is_pseudo; /* It holds rows such as <profiler>, and is no file.  */
  bool instrumented;
  bool has_sleds; /* It was built with nops where hooks would be called.  */
  bool libcalls;
  struct coverage
  {
    uint32_t functions; /* With unwind data; 0 unless GMON_COUNT patched it. */
    uint32_t counted;   /* Of those.  */
    double undescribed; /* The share of its code that has none.  */
  } coverage;
  double self_seconds;
  double kernel_seconds; /* A part of SELF_SECONDS.  */
  double total_seconds;
};

enum counting
{
  NOT_COUNTED,
  COUNTED,
  COUNTED_AT_SYMBOL /* Only calls through the dynamic symbol.  */
};

/* A function, with any copies of it that were inlined.  */
struct function
{
  uint32_t object;
  uint64_t address;
  char *symbol;     /* Mangled, or "0xADDRESS".  */
  char *name;       /* Demangled if that is wanted.  */
  char *label;      /* NAME@OBJECT, or NAME in the executable; unique, and
     printable as escape.h has it.  */
  char *short_name; /* Without types, parameters and template arguments.  */
  char *short_label;
  const char *merged_with; /* The symbol of another with this code, or NULL. */
  bool
      has_code; /* It is more than inlined copies, and ADDRESS is its start. */
  bool is_inlined; /* Some of its time or calls are those of inlined copies. */
  const char *instance; /* As in an inlined_frame; set with DECLARED.  */
  bool is_nameless;
  bool is_local;
  /* Set by profile_find_sources.  A FILE is NULL if it is not known.  */
  struct source_place declared;
  struct source_place first_line; /* That of its first instruction.  */
  enum counting counting;
  uint64_t calls; /* Recursive ones included.  */
  double self_seconds;
  double kernel_seconds; /* A part of SELF_SECONDS.  */
  double total_seconds;
};

/* All calls from one function to another, counted or sampled or both.  */
struct arc
{
  uint32_t caller;
  uint32_t callee;
  bool counted;
  uint32_t first_site; /* For profile_add_calls, once COUNTED.  */
  uint64_t calls;
  double seconds;      /* Of stacks that hold the arc, each taken once.  */
  double self_seconds; /* The part of that spent in the callee itself.  */
};

/* The counted calls of an arc that come from one instruction.  */
struct call_site
{
  uint32_t arc;
  uint32_t location; /* In the arc's caller, if the profile HAS_LINES.  */
  uint64_t address;  /* Inside the call, in the caller's object.  */
  struct source_place place; /* If the profile HAS_LINES.  */
  uint64_t calls;
};

/* An address, as one function sees it.  Where code was inlined, the address
   has a location in each function of the chain.  */
struct location
{
  uint32_t function;
  uint32_t inlined_into; /* The location of the call that was inlined.  */
  uint64_t address;
  struct source_place place; /* If the profile HAS_LINES.  */
  uint64_t samples;          /* Of the stacks that end here.  */
  double seconds;
};

/* A frame in a tree of stacks.  A parent precedes its children.  */
struct stack_node
{
  uint32_t parent;
  uint32_t function;
  uint32_t location;     /* These two are set in a profile's FRAMES only.  */
  uint32_t node;         /* The same stack in its NODES.  */
  double seconds;        /* Of the stack that ends here, in all threads.  */
  double hidden_seconds; /* Of such stacks that --object has left out.  */
};

typedef VECTOR (struct stack_node) stack_tree;

/* A stack, by its innermost entry in each of a profile's trees.  */
struct stack
{
  uint32_t node;
  uint32_t frame; /* NO_INDEX unless the profile HAS_LINES.  */
};

#define EMPTY_STACK ((struct stack){ NO_INDEX, NO_INDEX })

/* One thread's time in one stack and state.  */
struct thread_weight
{
  uint32_t thread;
  struct stack stack;
  enum time_state state;
  double seconds;
  uint64_t samples;
};

struct profile
{
  /* Classic files have no stacks: totals and the times of arcs are then
     estimates, shared out by call count.  */
  bool is_classic;
  /* Locations and call sites have their source lines, and FRAMES is kept.  */
  bool has_lines;
  /* Without inlines, inlined code has the line of the call that it replaces,
     but for gprof's sections its own.  */
  bool has_inner_lines;
  bool has_inlines;  /* Inlined functions are frames; it has lines too.  */
  size_t runs;       /* An MPI job counts as one.  */
  uint64_t start_ns; /* Of the first process, since the Epoch.  */
  struct timeline timeline;
  struct window window; /* If it is set, no calls are counted.  */
  bool has_base;        /* An earlier state has been taken off.  */
  uint64_t samples;
  double seconds;
  double kernel_seconds;
  /* After --object, SECONDS is the self time of the functions that are left.
     Their totals can pass it, so shares are taken of RUN_SECONDS.  */
  double run_seconds;
  bool is_narrowed;
  uint32_t
      outside;    /* If so, the last function, which stands for all others.  */
  bool by_thread; /* Some threads were chosen, so no calls are counted.  */
  struct quality quality;
  VECTOR (struct profile_object) objects;
  VECTOR (struct function) functions;
  VECTOR (struct arc) arcs;
  VECTOR (struct call_site) sites;
  VECTOR (struct location) locations;
  stack_tree nodes;  /* The stacks, function by function.  */
  stack_tree frames; /* The same, location by location.  */
  VECTOR (struct profile_process) processes;
  VECTOR (struct profile_thread) threads;
  VECTOR (struct thread_weight) weights; /* Kept only on request.  */

  /* For the functions that add to the profile.  */
  struct map function_index;
  struct map origin_index; /* Functions by their names and places in DWARF.  */
  struct map arc_index;
  struct map site_index;
  struct map location_index;
  struct map node_index;
  struct map frame_index;
};

/* Building a profile, which starts out zeroed.  Whatever returns an index may
   move the items of that kind.  */

/* The profile takes over FILE, which may be NULL.  */
uint32_t profile_add_object (struct profile *profile, const char *path,
                             struct object *file);

/* The function CODE of OBJECT, added if it is new.  */
uint32_t profile_code (struct profile *profile, uint32_t object,
                       const struct code_function *code);

/* The function of which FRAME, in the code of OBJECT at ADDRESS, is a copy;
   added if it is new.  */
uint32_t profile_inlined (struct profile *profile, uint32_t object,
                          uint64_t address, const struct inlined_frame *frame);

/* Rows that stand for no code, each in a pseudo object of its own.  */
enum pseudo_row
{
  ROW_UNKNOWN,
  ROW_PROFILER,
  ROW_UNSAMPLED,
  ROW_CUT,
  ROW_OUTSIDE,
  PSEUDO_ROWS
};

/* Add the function of ROW, with its object, already named.  */
uint32_t profile_add_pseudo (struct profile *profile, enum pseudo_row row);

/* The arc or the node, added if it is new.  */
uint32_t profile_arc (struct profile *profile, uint32_t caller,
                      uint32_t callee);
uint32_t profile_node (struct profile *profile, uint32_t parent,
                       uint32_t function);

/* The stack in which CALLER has called the code at LOCATION.  */
struct stack profile_frame (struct profile *profile, struct stack caller,
                            uint32_t location);

/* Add CALLS to ARC, to its callee, and to its call site at ADDRESS, which is
   returned.  */
struct call_site *profile_add_calls (struct profile *profile, uint32_t arc,
                                     uint64_t address, uint64_t calls,
                                     enum counting counting);

/* Add self time to LOCATION, its function, its object and the profile.  */
void profile_add_time (struct profile *profile, uint32_t location,
                       enum time_state state, uint64_t samples,
                       double seconds);

/* Add WEIGHT to its thread and to that thread's process.  */
void profile_charge_thread (struct profile *profile,
                            const struct thread_weight *weight);

/* As GMON_CLOCK spells it.  */
const char *clock_name (enum gmon_clock clock);

static inline bool
is_outside (const struct profile *profile, uint32_t function)
{
  return profile->is_narrowed && function == profile->outside;
}

/* The pseudo object of <outside>, or NO_INDEX.  */
static inline uint32_t
outside_object (const struct profile *profile)
{
  return profile->is_narrowed
             ? profile->functions.items[profile->outside].object
             : NO_INDEX;
}

static inline uint64_t
nanoseconds (double seconds)
{
  return seconds < 1.8e10 ? (uint64_t)(seconds * 1e9 + 0.5) : UINT64_MAX;
}

void profile_free (struct profile *profile);

#endif

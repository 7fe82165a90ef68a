/* The extended gmon.out, as docs/format.md specifies it.  The runtime maps
   the file and updates these structures in place; readers decode them through
   a cursor.  Every number is little-endian.  */

#ifndef GMON_FORMAT_H
#define GMON_FORMAT_H

#include <stdint.h>

#define GMON_COOKIE "gmon"

enum
{
  GMON_FORMAT_VERSION = 2,
  /* Records and table entries start at multiples of this.  */
  GMON_UNIT = 16,
  GMON_BUILD_ID_MAX = 64,
  GMON_THREAD_NAME_SIZE = 16
};

/* A record or a frame, named by its offset in the file divided by GMON_UNIT.
   0 names nothing.  */
typedef uint32_t gmon_ref;

/* The writer holds an open file description lock (F_OFD_SETLK) on the whole
   file for as long as it lives.  */
struct gmon_header
{
  char cookie[4];
  uint32_t version;
  uint64_t first;  /* Offset of the first record.  */
  uint64_t used;   /* Offset past the last record.  */
  uint64_t length; /* Length of the finished file; 0 until it is finished.  */
};

enum gmon_type
{
  GMON_PENDING, /* Not yet whole; skipped like any unknown type.  */
  GMON_PROCESS,
  GMON_OBJECT,
  GMON_THREAD,
  GMON_NOTE,
  GMON_IMAGE,
  GMON_MCOUNT_ARCS,
  GMON_ENTER_ARCS,
  GMON_LIBCALL_ARCS,
  GMON_FRAMES,
  GMON_SAMPLES,
  GMON_EXTENTS,
  GMON_IFUNC_ARCS,
  GMON_NAME,
  GMON_LABEL,
  GMON_SWITCH,
  GMON_TIMELINE,
  GMON_EVENTS,
  GMON_ANSWERS,
  GMON_COVERAGE,
  GMON_SITES,
  GMON_COUNTERS,
  GMON_PATCHED_ARCS,
  GMON_TYPES
};

struct gmon_record
{
  uint32_t size; /* Of the whole record; a multiple of GMON_UNIT.  */
  uint32_t type;
};

enum gmon_state
{
  GMON_STATE_OPEN, /* Running if the file is locked, else killed.  */
  GMON_STATE_EXITED,
  GMON_STATE_EXECED,
  GMON_STATE_SNAPSHOT,
  GMON_STATE_DETACHED /* Recording ended, and the process ran on.  */
};

enum gmon_clock
{
  GMON_CLOCK_CPU,
  GMON_CLOCK_WALL
};

/* What has produced samples.  */
enum gmon_source
{
  GMON_SOURCE_TIMER = 1,
  GMON_SOURCE_PERF = 2,
  GMON_SOURCE_OBSERVER = 4,
  /* A thread wanted a perf event and had to do with the timer.  */
  GMON_SOURCE_PERF_REFUSED = 8,
  GMON_SOURCE_OUTSIDE = 16 /* Another process took them.  */
};

enum gmon_process_flag
{
  GMON_PROCESS_PAUSED = 1,     /* Recording is off now.  */
  GMON_PROCESS_WAS_PAUSED = 2, /* It has been off at some time.  */
  /* GMON_COUNTERS and GMON_PATCHED_ARCS have missed calls, and are not used.
   */
  GMON_PROCESS_COUNTS_CUT = 4
};

/* One program image in one process.  The records up to the next GMON_PROCESS
   belong to it.  Zero-terminated strings follow: the host's name, then
   ARGUMENT_COUNT words of the command line.  */
struct gmon_process
{
  struct gmon_record record;
  uint32_t pid;
  uint32_t parent;
  int32_t rank;   /* In an MPI or Slurm job, or -1.  */
  uint32_t state; /* enum gmon_state.  */
  uint32_t clock; /* enum gmon_clock.  */
  uint32_t hz;    /* The rate asked for.  */
  uint32_t sources;
  uint32_t flags;
  uint32_t machine; /* ELF's e_machine.  */
  uint32_t argument_count;
  uint64_t run;      /* Equal in all processes that descend from one.  */
  uint64_t start_ns; /* Since the Epoch.  */
  /* What found no room in the file.  */
  uint64_t lost_calls;
  uint64_t lost_samples;
  uint64_t lost_ns;
  /* For the run's other processes, once this one has finished: the entry that
     holds the time of its end, and the low bits of how much of its CPU time
     and its children's is accounted for.  */
  gmon_ref end_sample;
  uint32_t accounted_us;
};

enum gmon_object_flag
{
  GMON_OBJECT_EXECUTABLE = 1,
  GMON_OBJECT_VDSO = 2,
  GMON_OBJECT_DIGEST = 4,   /* DIGEST is set, for want of a build ID.  */
  GMON_OBJECT_LIBCALLS = 8, /* Calls to its dynamic symbols are counted.  */
  /* It has no file, and only GMON_NAME records name its code.  */
  GMON_OBJECT_NAMED = 16,
  /* DIGEST stands for the file's size and st_ctim, not its bytes.  */
  GMON_OBJECT_STAMP = 32
};

/* The paths of objects that have GMON_OBJECT_NAMED.  */
#define GMON_KERNEL_PATH "[kernel]"
#define GMON_JIT_PATH "[jit]"
#define GMON_PYTHON_PATH "[python]"

/* An ELF file mapped at one address; its zero-terminated path follows.  An
   address in it, less BIAS, is a link-time address.  */
struct gmon_object
{
  struct gmon_record record;
  uint32_t flags;
  uint32_t build_id_size;
  uint64_t bias;
  uint64_t start; /* The span of its executable segments, in the process.  */
  uint64_t end;
  uint64_t digest; /* gmon_digest of the whole file.  */
  uint8_t build_id[GMON_BUILD_ID_MAX];
};

/* A thread that has been charged time.  With TID 0 it stands for any number
   of ended threads of this name.  */
struct gmon_thread
{
  struct gmon_record record;
  uint32_t tid;
  uint32_t spare;
  char name[GMON_THREAD_NAME_SIZE]; /* Zero-filled.  */
};

/* The note is false, and so is any of the same text in another process.  */
enum
{
  GMON_NOTE_REFUTED = 2
};

/* A zero-terminated sentence for the user follows.  */
struct gmon_note
{
  struct gmon_record record;
  uint32_t withdrawn; /* Nonzero once it is no longer true.  */
  uint32_t spare;
};

/* SIZE bytes follow: the ELF file of an object that is on no disk.  */
struct gmon_image
{
  struct gmon_record record;
  gmon_ref object;
  uint32_t size;
};

enum gmon_name_flag
{
  GMON_NAME_BY_LINE = 1 /* An address less START is a line of the source.  */
};

/* A function that no file on disk names.  Its name follows, and then the path
   of its source, which may be empty; both are zero-terminated.  */
struct gmon_name
{
  struct gmon_record record;
  gmon_ref object;
  uint32_t line; /* Where it is defined, or 0.  */
  uint64_t start;
  uint32_t size;
  uint32_t flags;
};

enum gmon_label_kind
{
  GMON_LABEL_REAL_PATH = 1, /* The object's, with symbolic links resolved.  */
  GMON_LABEL_TITLE          /* What the process calls itself for ps.  */
};

/* A zero-terminated text follows.  Of several labels of one kind and subject,
   the last counts.  */
struct gmon_label
{
  struct gmon_record record;
  uint32_t kind;
  gmon_ref subject; /* An object, or 0 for the process.  */
};

/* Where "gprof-multi ctl" turns recording on and off.  An order is the time
   when it was given, in nanoseconds since the Epoch, times 2, plus 1 for on.
 */
struct gmon_switch
{
  struct gmon_record record;
  uint64_t order;  /* The latest, or 0.  */
  uint64_t obeyed; /* The latest that the process has carried out.  */
  uint64_t spare;
};

/* The process keeps GMON_EVENTS.  */
struct gmon_timeline
{
  struct gmon_record record;
  uint64_t dropped_until_ns; /* Events up to then may have been overwritten. */
};

/* What a pack knows of one build's addresses follows; see gmon/pack.h.  */
struct gmon_answers
{
  struct gmon_record record;
  uint64_t build;
};

/* OBJECT was patched for GMON_COUNT.  EXTENT_COUNT pairs of 32-bit numbers
   follow, in order: the offset from the object's START and the size of each
   stretch of code that has unwind data.  */
struct gmon_coverage
{
  struct gmon_record record;
  gmon_ref object;
  uint32_t functions;   /* That have unwind data.  */
  uint32_t counted;     /* Of those.  */
  uint32_t undescribed; /* Bytes of code that have none.  */
  uint32_t extent_count;
  uint32_t spare;
};

/* What the counters from number FIRST on stand for.  COUNT pairs of 32-bit
   offsets from OBJECT's START follow: the end of a call or a jump, and the
   function that it leads to.  */
struct gmon_sites
{
  struct gmon_record record;
  gmon_ref object;
  uint32_t first;
  uint32_t count;
  uint32_t spare;
};

/* COUNT counters of 64 bits, from number FIRST on, follow after PADDING bytes.
   Each thread has such records of its own, and they add up.  */
struct gmon_counters
{
  struct gmon_record record;
  uint32_t padding;
  uint32_t first;
  uint32_t count;
  uint32_t spare;
};

/* Entries of ENTRY_SIZE bytes fill the rest of the record.  An entry whose
   first 8 bytes are 0 is not in use; the writer sets them last.  Entries may
   repeat, and then add up.  */
struct gmon_table
{
  struct gmon_record record;
  uint32_t entry_size;
  gmon_ref object; /* For arcs, the callees' object.  */
  uint64_t spare[2];
};

/* In GMON_MCOUNT_ARCS, CALLEE is where the hook returns to.  In
   GMON_LIBCALL_ARCS, it is the address of the dynamic symbol, and in
   GMON_PATCHED_ARCS that of the function.  */
struct gmon_arc
{
  uint64_t callee;
  uint64_t caller; /* Where the callee returns to.  */
  uint64_t calls;
  gmon_ref caller_object;
  uint32_t spare;
};

/* In GMON_ENTER_ARCS.  ARC.CALLEE is where __cyg_profile_func_enter returns
   to, and FUNCTION is its first argument: the function around ARC.CALLEE, one
   inlined there, or a PLT slot or namesake of either.  In GMON_IFUNC_ARCS,
   ARC is as in GMON_LIBCALL_ARCS, and FUNCTION is the code that the resolver
   at ARC.CALLEE chose.  */
struct gmon_enter_arc
{
  struct gmon_arc arc;
  uint64_t function;
  gmon_ref function_object;
  uint32_t spare;
};

/* The addresses of frames that have no object.  */
enum gmon_pseudo_address
{
  GMON_AT_UNKNOWN = 1,  /* Code in no object, such as a JIT compiler's.  */
  GMON_AT_PROFILER = 2, /* The runtime's own hooks.  */
  GMON_AT_UNSAMPLED = 3 /* Time that a clock showed and no sample saw.  */
};

/* A node in the tree of stacks.  */
struct gmon_frame
{
  uint64_t address; /* Inside the running instruction, or inside the call.  */
  gmon_ref caller;  /* Lies before this frame in the file; 0 if outermost.  */
  gmon_ref object;
};

enum gmon_activity
{
  GMON_ACTIVITY_RUNNING, /* On a core, in user mode or not known to differ.  */
  GMON_ACTIVITY_KERNEL,
  GMON_ACTIVITY_BLOCKED,
  GMON_ACTIVITY_RUNNABLE /* Waiting for a core.  */
};

/* Why the walk up a stack ended.  */
enum gmon_walk_end
{
  GMON_WALK_WHOLE,
  GMON_WALK_NO_RULE,
  GMON_WALK_BAD_READ,
  GMON_WALK_TOO_DEEP,
  GMON_WALK_NOT_TAKEN /* The time has no stack; see GMON_AT_UNSAMPLED.  */
};

enum gmon_cause
{
  GMON_CAUSE_UNKNOWN,
  /* Why a thread was in the kernel.  */
  GMON_CAUSE_SYSTEM_CALL,
  GMON_CAUSE_PAGE_FAULT,
  /* Why no sample saw the time at GMON_AT_UNSAMPLED.  */
  GMON_CAUSE_START, /* It came before the sampling of a process or thread.  */
  GMON_CAUSE_END,   /* It came after a thread's last sample.  */
  GMON_CAUSE_BLOCKED_SIGNAL,
  GMON_CAUSE_WITHHELD, /* The kernel sent no samples.  */
  GMON_CAUSE_SANDBOX,
  GMON_CAUSE_NO_SOURCE, /* There was neither a timer nor a perf event.  */
  GMON_CAUSE_STOPPED,
  GMON_CAUSE_NO_PROC,
  GMON_CAUSE_IO_URING,
  GMON_CAUSE_LOST,   /* A ring of perf samples overflowed.  */
  GMON_CAUSE_KERNEL, /* Samples in the kernel were not permitted.  */
  GMON_CAUSES
};

#define GMON_UNKNOWN_SYSTEM_CALL UINT32_MAX

/* The time of one thread in one stack.  SAMPLES can be 0 where NS is not.  */
struct gmon_sample
{
  gmon_ref frame; /* The innermost.  */
  gmon_ref thread;
  uint32_t activity;
  uint32_t walk_end;
  uint64_t samples;
  uint64_t ns;
  /* Entries may end here, and the rest then counts as 0.  */
  uint32_t cause;       /* enum gmon_cause.  */
  uint32_t system_call; /* Its number, with GMON_CAUSE_SYSTEM_CALL.  */
  uint64_t spare;
};

/* The WEIGHT nanoseconds that end at NS were charged to SAMPLE.  Entries are
   reused once the timeline is full, so they are in no order.  */
struct gmon_event
{
  uint64_t ns; /* Since the process's START_NS; never 0.  */
  gmon_ref sample;
  uint32_t weight;
};

/* The bounds of a function that was met, from the unwind data.  They keep
   its figures in one row when the object's file is gone.  */
struct gmon_extent
{
  uint64_t start;
  uint32_t size;
  gmon_ref object;
};

#endif

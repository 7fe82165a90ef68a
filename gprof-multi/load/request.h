/* What a loader is asked for.  */

#ifndef GPROF_MULTI_LOAD_REQUEST_H
#define GPROF_MULTI_LOAD_REQUEST_H

#include "gprof-multi/model/profile.h"

struct node_time
{
  uint32_t node;
  double seconds;
};

struct function_calls
{
  uint32_t function;
  uint64_t calls;
};

/* What one process of an MPI job has added to the profile.  */
struct rank_part
{
  const struct profile_process *process;
  bool is_last; /* No other process of its rank follows.  */
  VECTOR (struct node_time) times;
  VECTOR (struct function_calls) calls;
};

/* A point in time or a length of it, as the user gave it.  */
struct moment
{
  enum
  {
    MOMENT_UNSET,
    MOMENT_DURATION,
    MOMENT_OF_DAY, /* SECONDS are since the local midnight.  */
    MOMENT_DATE    /* They are since the Epoch.  */
  } kind;
  double seconds;
};

/* A part of a run's time.  Durations count from its start, but LAST back from
   UNTIL or from its end.  */
struct stretch
{
  struct moment since;
  struct moment until;
  struct moment last;
};

/* A zeroed request loads everything, without lines or weights.  */
struct load_request
{
  struct search_path search; /* It outlives the profile, and so does...  */
  const struct nm_table *symbols; /* ...this stand-in for the executable's.  */
  string_list processes;          /* Globs; with none, all are wanted.  */
  string_list threads;
  struct stretch stretch;
  struct base *base;   /* To be taken off, or NULL.  */
  struct watch *watch; /* Likewise.  */
  struct pack *pack;   /* It takes all that is loaded; or NULL.  */
  bool wants_lines;
  bool wants_inner_lines;
  bool wants_inlines; /* And lines.  */
  bool wants_weights;
  bool wants_events; /* And weights.  */
  bool wants_code; /* ELF files are sought even where a pack has the names.  */
  struct progress *progress;

  /* If there are several ranks, this is told of each of their processes.  */
  void (*take_rank_part) (void *context, const struct rank_part *part);
  void *context;

  /* For classic files.  */
  const char *file_format; /* NULL for any.  */
  bool is_compat;          /* gprof's own rules will be applied.  */
};

#endif

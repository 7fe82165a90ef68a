/* The code of another process: what lies at which address, how its stacks are
   walked, and how they go into its profile.  */

#ifndef GPROF_MULTI_ATTACH_SPACE_H
#define GPROF_MULTI_ATTACH_SPACE_H

#include "gprof-multi/attach/binaries.h"
#include "libmcount/base/perf_ring.h"
#include "libmcount/store/samples.h"
#include "unwind/walk.h"

struct region
{
  uintptr_t start;
  uintptr_t end;
  struct load *load; /* NULL for generated code.  */
};

/* An object that the process has or once had.  */
struct member
{
  struct load *load;
  gmon_ref ref; /* 0 until the profile has it.  */
  bool is_kept; /* A report will find its file.  */
};

/* A zeroed space is empty.  */
struct space
{
  VECTOR (struct region) regions; /* By address.  */
  VECTOR (struct member) members;
  struct map member_of_load;
  struct load *executable;
};

/* What all walks share.  It starts zeroed.  */
struct walker
{
  struct rule_cache rules;
  struct stack stack; /* The result of the last walk.  */
  uint8_t window[LARGEST_PERF_RECORD];
};

/* LOAD, or NULL for generated code, now lies at MAPPING.  */
void space_map (struct space *space, const struct mapping *mapping,
                struct load *load);

/* Make the empty CHILD like PARENT.  */
void space_copy (struct space *child, const struct space *parent);
void space_free (struct space *space);

/* Put the objects that are new into STORE.  */
void space_record_objects (struct space *space, struct store *store);

void space_walk_sample (const struct space *space, struct walker *walker,
                        const struct perf_sample *sample);

/* Whether SAMPLE, which is in the kernel, got there by a system call.  If so,
   set *NUMBER.  */
bool sample_is_in_call (const struct space *space,
                        const struct perf_sample *sample, uint32_t *number);

/* The result is meaningless if the thread TID wakes meanwhile.  */
void space_walk_blocked (const struct space *space, struct walker *walker,
                         int tid, const struct blockage *blockage);

/* Put STACK into WRITER's store, which has the objects of SPACE.  Its frames
   in any other object belong to GENERATED.  */
struct place space_record_stack (struct space *space, struct writer *writer,
                                 const struct stack *stack,
                                 gmon_ref generated);

#endif

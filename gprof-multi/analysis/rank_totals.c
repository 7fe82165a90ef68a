#include "gprof-multi/analysis/rank_totals.h"

#include "gprof-multi/analysis/mpi.h"
#include "gprof-multi/analysis/tree.h"

#include <stdlib.h>

enum
{
  MOST_ANCESTORS = 64 /* Reused process IDs can form a circle.  */
};

/* One rank's figures for a function.  */
struct share
{
  uint32_t function;
  uint64_t calls;
  double self_seconds;
  double total_seconds;
};

/* A rank's own small profile.  Its nodes name shares, not functions.  */
struct open_rank
{
  VECTOR (struct share) shares;
  VECTOR (struct stack_node) nodes;
  struct map share_index; /* By the profile's function.  */
  struct map node_index;  /* By the profile's node.  */
};

struct member
{
  struct rank rank; /* HOST is NULL until one of its processes is loaded.  */
  size_t awaited;   /* Processes yet to be loaded.  */
  struct open_rank *open;
};

/* What is known of a function.  A spread's MEAN holds the sum.  */
struct running_spread
{
  struct function_spread spread;
  uint32_t ranks; /* That ran it.  */
  bool is_mpi;
};

struct relative
{
  uint64_t host; /* A digest of its name.  */
  uint32_t pid;
  uint32_t parent;
  int32_t rank;
};

struct tally
{
  const struct profile *profile;
  VECTOR (struct relative) relatives;
  struct map relative_index; /* By host and process ID.  */
  VECTOR (struct member) members;
  struct map member_index; /* By rank.  */
  bool begun;
  struct member *current; /* NULL outside the processes of ranks.  */
  VECTOR (struct running_spread) functions;
  VECTOR (uint32_t) path;
};

struct tally *
tally_new (const struct profile *profile)
{
  struct tally *tally = xcalloc (1, sizeof *tally);
  tally->profile = profile;
  return tally;
}

static struct relative
as_relative (struct process_identity process)
{
  return (struct relative){ hash_string (process.host), process.pid,
                            process.parent, process.rank };
}

void
tally_expect (struct tally *tally, struct process_identity process)
{
  struct relative relative = as_relative (process);
  uint32_t first = map_intern (&tally->relative_index, relative.host,
                               relative.pid, tally->relatives.count);
  *VECTOR_ADD (&tally->relatives) = relative;
  /* The first image of a process stands for all, as an ancestor.  */
  if (tally->relatives.items[first].rank < 0)
    tally->relatives.items[first].rank = relative.rank;
}

/* A process has no rank of its own once its environment is emptied.  */
static int32_t
rank_of (const struct tally *tally, struct relative process)
{
  int32_t rank = process.rank;
  uint32_t pid = process.pid;
  for (int i = 0; rank < 0 && i < MOST_ANCESTORS; i++)
    {
      uint32_t at = map_find (&tally->relative_index, process.host, pid);
      if (at == NO_INDEX)
        break;
      rank = tally->relatives.items[at].rank;
      pid = tally->relatives.items[at].parent;
    }
  return rank < 0 ? -1 : rank;
}

static struct member *
member_for (struct tally *tally, int32_t rank)
{
  uint32_t at
      = map_intern (&tally->member_index, rank, 0, tally->members.count);
  if (at == tally->members.count)
    VECTOR_ADD (&tally->members)->rank.number = rank;
  return &tally->members.items[at];
}

int32_t
tally_begin (struct tally *tally, struct process_identity process)
{
  for (size_t i = 0; !tally->begun && i < tally->relatives.count; i++)
    {
      int32_t rank = rank_of (tally, tally->relatives.items[i]);
      if (rank >= 0)
        member_for (tally, rank)->awaited++;
    }
  tally->begun = true;

  int32_t rank = rank_of (tally, as_relative (process));
  if (rank < 0 || tally->members.count < 2)
    return rank;
  struct member *member = tally->current = member_for (tally, rank);
  if (!member->rank.host)
    member->rank.host = xstrdup (process.host);
  if (!member->open)
    member->open = xcalloc (1, sizeof *member->open);
  return rank;
}

static uint32_t
share_for (struct open_rank *open, uint32_t function)
{
  uint32_t at
      = map_intern (&open->share_index, function, 0, open->shares.count);
  if (at == open->shares.count)
    VECTOR_ADD (&open->shares)->function = function;
  return at;
}

void
tally_calls (struct tally *tally, uint32_t function, uint64_t calls)
{
  if (!tally->current)
    return;
  struct open_rank *open = tally->current->open;
  uint32_t share = share_for (open, function);
  open->shares.items[share].calls += calls;
}

void
tally_time (struct tally *tally, uint32_t node, double seconds)
{
  if (!tally->current)
    return;
  struct open_rank *open = tally->current->open;
  const struct stack_node *nodes = tally->profile->nodes.items;
  uint32_t own = NO_INDEX;
  for (; node != NO_INDEX
         && (own = map_find (&open->node_index, node, 0)) == NO_INDEX;
       node = nodes[node].parent)
    *VECTOR_ADD (&tally->path) = node;
  while (tally->path.count)
    {
      node = tally->path.items[--tally->path.count];
      struct stack_node copy
          = { .parent = own,
              .function = share_for (open, nodes[node].function) };
      own = map_intern (&open->node_index, node, 0, open->nodes.count);
      *VECTOR_ADD (&open->nodes) = copy;
    }
  open->nodes.items[own].seconds += seconds;
}

static void
cover_functions (struct tally *tally)
{
  const struct profile *profile = tally->profile;
  for (size_t i = tally->functions.count; i < profile->functions.count; i++)
    VECTOR_ADD (&tally->functions)->is_mpi
        = is_mpi_function (profile, &profile->functions.items[i]);
}

static void
measure (const struct tally *tally, struct member *member)
{
  struct open_rank *open = member->open;
  const struct stack_node *nodes = open->nodes.items;
  size_t count = open->nodes.count;
  double *totals
      = outermost_function_seconds (nodes, count, open->shares.count);
  bool *in_mpi = xcalloc (count, sizeof *in_mpi);
  for (size_t i = 0; i < count; i++)
    {
      struct share *share = &open->shares.items[nodes[i].function];
      share->self_seconds += nodes[i].seconds;
      share->total_seconds += totals[i];
      in_mpi[i] = tally->functions.items[share->function].is_mpi
                  || (nodes[i].parent != NO_INDEX && in_mpi[nodes[i].parent]);
      member->rank.seconds += nodes[i].seconds;
      member->rank.mpi_seconds += in_mpi[i] ? nodes[i].seconds : 0;
    }
  free (in_mpi);
  free (totals);
}

static void
widen (struct spread *spread, bool is_first, double value, int32_t rank)
{
  spread->mean += value;
  if (is_first || value < spread->min)
    spread->min = value;
  if (is_first || value > spread->max
      || (value == spread->max && rank < spread->max_rank))
    {
      spread->max = value;
      spread->max_rank = rank;
    }
}

static void
close_rank (struct tally *tally, struct member *member)
{
  struct open_rank *open = member->open;
  int32_t rank = member->rank.number;
  cover_functions (tally);
  measure (tally, member);
  for (size_t i = 0; i < open->shares.count; i++)
    {
      const struct share *share = &open->shares.items[i];
      struct running_spread *sum = &tally->functions.items[share->function];
      bool is_first = sum->ranks++ == 0;
      widen (&sum->spread.self_seconds, is_first, share->self_seconds, rank);
      widen (&sum->spread.total_seconds, is_first, share->total_seconds, rank);
      widen (&sum->spread.calls, is_first, share->calls, rank);
    }
  free (open->shares.items);
  free (open->nodes.items);
  map_free (&open->share_index);
  map_free (&open->node_index);
  free (open);
  member->open = NULL;
}

void
tally_end (struct tally *tally)
{
  if (tally->current && --tally->current->awaited == 0)
    close_rank (tally, tally->current);
  tally->current = NULL;
}

static void
settle (struct spread *spread, const struct ranks *ranks, size_t runners)
{
  spread->mean /= ranks->list.count;
  if (runners < ranks->list.count)
    spread->min = 0;
  if (spread->max == 0)
    spread->max_rank = ranks->list.items[0].number;
}

static int
compare_ranks (const void *left, const void *right)
{
  const struct rank *a = left, *b = right;
  return COMPARE (a->number, b->number);
}

static void
conclude (struct tally *tally, struct ranks *ranks)
{
  size_t count = ranks->list.count;
  qsort (ranks->list.items, count, sizeof *ranks->list.items, compare_ranks);
  ranks->slowest = slowest_rank (ranks->list.items, count);
  for (size_t i = 0; i < count; i++)
    {
      ranks->mean.seconds += ranks->list.items[i].seconds / count;
      ranks->mean.mpi_seconds += ranks->list.items[i].mpi_seconds / count;
    }
  cover_functions (tally);
  for (size_t i = 0; i < tally->functions.count; i++)
    {
      struct running_spread *sum = &tally->functions.items[i];
      settle (&sum->spread.self_seconds, ranks, sum->ranks);
      settle (&sum->spread.total_seconds, ranks, sum->ranks);
      settle (&sum->spread.calls, ranks, sum->ranks);
      *VECTOR_ADD (&ranks->functions) = sum->spread;
    }
}

struct ranks *
tally_finish (struct tally *tally)
{
  struct ranks *ranks = xcalloc (1, sizeof *ranks);
  for (size_t i = 0; i < tally->members.count; i++)
    {
      struct member *member = &tally->members.items[i];
      if (member->open)
        close_rank (tally, member);
      if (member->rank.host)
        *VECTOR_ADD (&ranks->list) = member->rank;
    }
  if (ranks->list.count >= 2)
    conclude (tally, ranks);
  else
    {
      ranks_free (ranks);
      ranks = NULL;
    }
  free (tally->relatives.items);
  free (tally->members.items);
  free (tally->functions.items);
  free (tally->path.items);
  map_free (&tally->relative_index);
  map_free (&tally->member_index);
  free (tally);
  return ranks;
}

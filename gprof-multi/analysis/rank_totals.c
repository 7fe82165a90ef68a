#include "gprof-multi/analysis/rank_totals.h"

#include "gprof-multi/analysis/mpi.h"
#include "gprof-multi/analysis/tree.h"

#include <stdlib.h>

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
  stack_tree nodes;
  struct map share_index; /* By the profile's function.  */
  struct map node_index;  /* By the profile's node.  */
};

struct member
{
  struct rank rank;
  struct open_rank *open;
};

/* What is known of a function.  A spread's MEAN holds the sum.  */
struct running_spread
{
  struct function_spread spread;
  uint32_t ranks; /* That ran it.  */
  bool is_mpi;
};

struct rank_totals
{
  const struct profile *profile;
  VECTOR (struct member) members;
  struct map member_index; /* By rank.  */
  VECTOR (struct running_spread) functions;
  VECTOR (uint32_t) path;
};

struct rank_totals *
rank_totals_new (const struct profile *profile)
{
  struct rank_totals *totals = xcalloc (1, sizeof *totals);
  totals->profile = profile;
  return totals;
}

static struct member *
member_for (struct rank_totals *totals, int32_t rank)
{
  uint32_t at
      = map_intern (&totals->member_index, rank, 0, totals->members.count);
  if (at == totals->members.count)
    VECTOR_ADD (&totals->members)->rank.number = rank;
  return &totals->members.items[at];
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

static void
add_time (struct rank_totals *totals, struct open_rank *open, uint32_t node,
          double seconds)
{
  const struct stack_node *nodes = totals->profile->nodes.items;
  uint32_t own = NO_INDEX;
  for (; node != NO_INDEX
         && (own = map_find (&open->node_index, node, 0)) == NO_INDEX;
       node = nodes[node].parent)
    *VECTOR_ADD (&totals->path) = node;
  while (totals->path.count)
    {
      node = totals->path.items[--totals->path.count];
      struct stack_node copy
          = { .parent = own,
              .function = share_for (open, nodes[node].function) };
      own = map_intern (&open->node_index, node, 0, open->nodes.count);
      *VECTOR_ADD (&open->nodes) = copy;
    }
  open->nodes.items[own].seconds += seconds;
}

static void
cover_functions (struct rank_totals *totals)
{
  const struct profile *profile = totals->profile;
  for (size_t i = totals->functions.count; i < profile->functions.count; i++)
    VECTOR_ADD (&totals->functions)->is_mpi
        = is_mpi_function (profile, &profile->functions.items[i]);
}

static void
measure (const struct rank_totals *totals, struct member *member)
{
  struct open_rank *open = member->open;
  const struct stack_node *nodes = open->nodes.items;
  size_t count = open->nodes.count;
  uint32_t *shares = function_keys (&open->nodes);
  double *outermost
      = outermost_seconds (&open->nodes, shares, open->shares.count);
  bool *in_mpi = xcalloc (count, sizeof *in_mpi);
  for (size_t i = 0; i < count; i++)
    {
      struct share *share = &open->shares.items[nodes[i].function];
      share->self_seconds += nodes[i].seconds;
      share->total_seconds += outermost[i];
      in_mpi[i] = totals->functions.items[share->function].is_mpi
                  || (nodes[i].parent != NO_INDEX && in_mpi[nodes[i].parent]);
      member->rank.seconds += nodes[i].seconds;
      member->rank.mpi_seconds += in_mpi[i] ? nodes[i].seconds : 0;
    }
  free (in_mpi);
  free (outermost);
  free (shares);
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
close_rank (struct rank_totals *totals, struct member *member)
{
  struct open_rank *open = member->open;
  int32_t rank = member->rank.number;
  cover_functions (totals);
  measure (totals, member);
  for (size_t i = 0; i < open->shares.count; i++)
    {
      const struct share *share = &open->shares.items[i];
      struct running_spread *sum = &totals->functions.items[share->function];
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
rank_totals_add (void *totals, const struct rank_part *part)
{
  struct member *member = member_for (totals, part->process->rank);
  if (!member->rank.host)
    member->rank.host = xstrdup (part->process->host);
  if (!member->open)
    member->open = xcalloc (1, sizeof *member->open);
  for (size_t i = 0; i < part->calls.count; i++)
    {
      uint32_t share = share_for (member->open, part->calls.items[i].function);
      member->open->shares.items[share].calls += part->calls.items[i].calls;
    }
  for (size_t i = 0; i < part->times.count; i++)
    add_time (totals, member->open, part->times.items[i].node,
              part->times.items[i].seconds);
  if (part->is_last)
    close_rank (totals, member);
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
conclude (struct rank_totals *totals, struct ranks *ranks)
{
  size_t count = ranks->list.count;
  qsort (ranks->list.items, count, sizeof *ranks->list.items, compare_ranks);
  ranks->slowest = slowest_rank (ranks->list.items, count);
  for (size_t i = 0; i < count; i++)
    {
      ranks->mean.seconds += ranks->list.items[i].seconds / count;
      ranks->mean.mpi_seconds += ranks->list.items[i].mpi_seconds / count;
    }
  cover_functions (totals);
  for (size_t i = 0; i < totals->functions.count; i++)
    {
      struct running_spread *sum = &totals->functions.items[i];
      settle (&sum->spread.self_seconds, ranks, sum->ranks);
      settle (&sum->spread.total_seconds, ranks, sum->ranks);
      settle (&sum->spread.calls, ranks, sum->ranks);
      *VECTOR_ADD (&ranks->functions) = sum->spread;
    }
}

struct ranks *
rank_totals_finish (struct rank_totals *totals)
{
  struct ranks *ranks = xcalloc (1, sizeof *ranks);
  for (size_t i = 0; i < totals->members.count; i++)
    {
      struct member *member = &totals->members.items[i];
      if (member->open)
        close_rank (totals, member);
      *VECTOR_ADD (&ranks->list) = member->rank;
    }
  if (ranks->list.count >= 2)
    conclude (totals, ranks);
  else
    {
      ranks_free (ranks);
      ranks = NULL;
    }
  free (totals->members.items);
  free (totals->functions.items);
  free (totals->path.items);
  map_free (&totals->member_index);
  free (totals);
  return ranks;
}

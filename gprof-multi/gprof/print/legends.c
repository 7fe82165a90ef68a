/* What the columns of the flat profile and the call graph mean.  */

#include "gprof-multi/gprof/print/sections.h"

static const char flat_legend[]
    = "\n"
      " % time      The function's share of the time in this table.\n"
      " cumulative  Its self time and that of all rows above it.\n"
      " self        Time in its own code.  The rows are in this order.\n"
      " calls       How often other functions called it.  Blank if calls\n"
      "             were not counted, as in code built without -pg.\n"
      " self/call   Self time for one call, on average.\n"
      " total/call  The same with all that it called.\n"
      " name        NAME@OBJECT in a library.  An address stands for a\n"
      "             function that has no symbol.\n";

static const char graph_legend[]
    = " An entry is about the function on its line that starts with [N].\n"
      " Its callers stand above that line and its callees below.  Entries\n"
      " come by falling total time.  (N) marks a function that has no entry\n"
      " here, and <spontaneous> one whose caller is not known.\n"
      "\n"
      " On the function's own line:\n"
      "   % time    Its share of all time, with all that it called.\n"
      "   self      Time in its own code.\n"
      "   children  Time in all that it called.\n"
      "   called    Calls from others, then + and calls from itself.  Blank\n"
      "             if calls were not counted.\n"
      "\n"
      " On the line of a caller or a callee:\n"
      "   self, children  The callee's time on behalf of this caller.\n"
      "   called    Calls along this arc, then / and all calls from others\n"
      "             to the callee.\n"
      "\n"
      " Functions that call each other in a loop form a cycle, which has an\n"
      " entry that lists them.  Its calls are those from outside it, then +\n"
      " and those between its members.\n"
      "\n";

static const char measured_legend[]
    = " All times are measured from sampled stacks.  A sample counts once "
      "for\n"
      " a function, an arc or a cycle, however often that is on the stack, "
      "so\n"
      " the lines of a recursive function need not add up.\n"
      "\n"
      " 0/0 marks an arc that was sampled, or found by -c, but not counted:\n"
      " the number of its calls is unknown.  It is 0/N if other calls to the\n"
      " callee were counted, and 0+0 for a member in the entry of a cycle.\n";

static const char estimated_legend[]
    = " A classic profile has no stacks.  Self times are measured, but all\n"
      " others are estimates, which assume that every call to a function\n"
      " costs the same.  A cycle is treated as one function, so arcs inside\n"
      " it have counts only.  An arc of 0 calls was found by -c.\n";

void
explain_flat (const struct printer *to)
{
  put_text (to, flat_legend);
  if (!to->graph->is_measured)
    put_text (to, "\n Totals are estimates, shared out by call count.\n");
}

void
explain_graph (const struct printer *to)
{
  put_text (to, graph_legend);
  put_text (to, to->graph->is_measured ? measured_legend : estimated_legend);
}

void
note_estimates (const struct printer *to)
{
  if (!to->graph->is_measured && to->graph->dialect->admits_estimates)
    put_text (to, "Times of arcs and children are estimates, shared out by "
                  "call count.\n\n");
}

void
note_marks (const struct printer *to)
{
  if (to->graph->is_any_counted_at_symbol)
    put_text (to, "\n * Only calls through the dynamic symbol are counted, "
                  "not direct ones\n   inside its library.\n\n");
}

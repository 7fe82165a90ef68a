/* The switch in a profile, which "gprof-multi ctl" sets from outside.  Its
   writer looks at it whenever it takes a sample, or would take one.  */

#ifndef LIBMCOUNT_STORE_SWITCH_H
#define LIBMCOUNT_STORE_SWITCH_H

#include "libmcount/state/process.h"
#include "libmcount/store/store.h"

/* Whether there is a new order, which the caller must then obey.  *ON says
   what it is.  */
bool switch_take_order (struct store *store, bool *on);

/* Take over the switch from PARENT, in a forked child; otherwise from the
   profile at FIRST_PATH, if that is of the same run.  STORE's file already has
   its name, so that an order that comes too late for this finds the file
   itself.  Either may be NULL.  This may open a descriptor.  */
void switch_join_run (struct store *store, const struct store *parent,
                      const char *first_path);

/* Obey the switch of this process.  */
static inline void
follow_switch (void)
{
  bool on;
  if (switch_take_order (&own_store, &on))
    set_recording (on);
}

#endif

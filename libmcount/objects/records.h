/* What the profile holds about a loaded object.  Signals are blocked.  The
   first two read the object, which must stay mapped.  */

#ifndef LIBMCOUNT_OBJECTS_RECORDS_H
#define LIBMCOUNT_OBJECTS_RECORDS_H

#include "libmcount/objects/object.h"

/* Put OBJECT into the profile, unless it is there.  */
void record_object (struct object *object);

/* If its file has been removed, add the names that it exports.  */
void record_names_if_gone (struct object *object);

/* A stamp holds only for the file itself, and a digest for any copy.  So
   replace the one by the other if the process has run long enough for the
   reading not to matter.  *BUDGET is -1 at first.  */
void record_digest (struct object *object, int64_t *budget);

#endif

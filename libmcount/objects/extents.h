/* What lets a report tell functions apart without their object's file.  */

#ifndef LIBMCOUNT_OBJECTS_EXTENTS_H
#define LIBMCOUNT_OBJECTS_EXTENTS_H

#include "libmcount/objects/objects.h"
#include "libmcount/store/writer.h"

/* Record the bounds of the function around ADDRESS, and a copy of OBJECT if
   it is the vDSO.  OBJECT may be null.  Signals are blocked.  */
void record_extent (struct writer *writer, struct object *object,
                    uintptr_t address);

#endif

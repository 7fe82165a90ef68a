/* Telling a scan what an object's own tables say: its unwind data, symbols and
   relocations.  The object has not been relocated yet.  */

#ifndef LIBMCOUNT_PATCH_X86_64_REFERENCES_H
#define LIBMCOUNT_PATCH_X86_64_REFERENCES_H

#include "libmcount/objects/dynamic.h"
#include "libmcount/patch/x86_64/scan.h"

/* Start SCAN and run it over OBJECT.  False for want of memory.  */
bool scan_object (struct scan *scan, const struct dynamic *dynamic,
                  const struct object *object);

#endif

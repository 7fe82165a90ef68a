/* What is learnt from a loaded object's file: where it really is, and which
   build it is if it has no build ID.  */

#ifndef LIBMCOUNT_OBJECTS_FILE_H
#define LIBMCOUNT_OBJECTS_FILE_H

#include "libmcount/objects/object.h"

/* A larger file without a build ID gets a stamp at first.  Reading this much
   takes about a quarter of a millisecond.  */
enum
{
  LARGEST_DIGESTED = 512 << 10
};

/* Fill in MODEL from the file that the loader has just opened as PATH, and
   keep a copy if "gprof-multi run" has asked for that.  MODEL's real path
   lasts until the next call.  This runs under the loader's lock.  */
void examine_file (struct object *model, const char *path);

/* If OBJECT has only a stamp, and its file has at most *BUDGET bytes, take
   those from *BUDGET and set *DIGEST.  The caller may open descriptors.  */
bool digest_stamped_file (const struct object *object, int64_t *budget,
                          uint64_t *digest);

/* Whether OBJECT's file has been removed since it was loaded.  */
bool file_is_gone (const struct object *object);

#endif

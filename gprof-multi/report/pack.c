/* The pack, which the loader has filled: one file that needs no other.  */

#include "gprof-multi/load/pack.h"
#include "gprof-multi/report/formats.h"

bool
write_pack (FILE *out, const struct subject *subject,
            const struct report_request *request)
{
  if (request->names_objects)
    return fail ("--format=pack keeps whole stacks; give --object when you "
                 "read the pack");
  return pack_write (subject->pack, &subject->profile, out);
}

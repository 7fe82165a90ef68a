/* Making a pack while profiles are loaded: their records, and the answers to
   all that the naming pass asks of their objects.  */

#ifndef GPROF_MULTI_LOAD_PACK_H
#define GPROF_MULTI_LOAD_PACK_H

#include "gprof-multi/load/section.h"
#include "gprof-multi/model/profile.h"

struct pack *pack_new (void);
void pack_free (struct pack *pack);

/* The profile's OBJECT has been asked about ADDRESS.  */
void pack_note_address (struct pack *pack, uint32_t object, uint64_t address);

/* Add SECTION, as it was narrowed for PROFILE.  It is of no further use then.
 */
void pack_add_section (struct pack *pack, const struct profile *profile,
                       struct section *section);

/* Add the answers of the objects of PROFILE, and write it all to OUT.  False
   after a message.  */
bool pack_write (struct pack *pack, const struct profile *profile, FILE *out);

#endif

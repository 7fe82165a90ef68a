/* The profiles in a folder.  */

#ifndef GPROF_MULTI_LOAD_FOLDER_H
#define GPROF_MULTI_LOAD_FOLDER_H

#include "gprof-multi/support/memory.h"

#include <stdint.h>

struct folder_file
{
  char *path; /* Without "./".  */
  uint64_t inode;
};

typedef VECTOR (struct folder_file) folder_listing;

/* Add all that may be a regular file in FOLDER, in the order of their names.
   False, with errno set, if it cannot be read.  */
bool folder_list (const char *folder, folder_listing *listing);
void folder_listing_free (folder_listing *listing);

enum found
{
  FOUND_NOTHING,    /* No profile.  */
  FOUND_UNREADABLE, /* Whatever it is, errno tells why it cannot be opened.  */
  FOUND_OTHER,      /* A pack, or a profile that is classic or too new.  */
  FOUND_DAMAGED,
  FOUND_ENDED, /* An extended profile.  */
  FOUND_LIVE   /* One whose process still writes it.  */
};

/* What the file at PATH is.  If it is some profile, set *MODIFIED_NS.  */
enum found folder_probe (const char *path, uint64_t *modified_ns);

#endif

/* A new file that gets its name only when it is locked and readable, so that
   no file that someone may have mapped is ever truncated or written through.
   Functions return 0 or a negated error number.  */

#ifndef LIBMCOUNT_DRAFT_H
#define LIBMCOUNT_DRAFT_H

#include "gmon/format.h"
#include "libmcount/base/text.h"

#include <linux/limits.h>
#include <stdbool.h>
#include <stdint.h>

struct draft
{
  int fd;
  bool named;
  bool keeps_old; /* draft_replace moves an old file aside.  */
  char path[PATH_MAX];
};

/* Create a draft in the folder of TARGET.  */
long draft_create (struct draft *draft, const char *target);

/* Name it TARGET; -EEXIST if there is such a file.  */
long draft_name (struct draft *draft, const char *target);

/* Name it PATH, with ".N" added to PATH if that is taken.  */
long draft_name_freely (struct draft *draft, struct text *path);

/* 0 if TARGET is a regular file or a symbolic link; -EISDIR for a folder,
   -ENODEV for anything else, or why it cannot be seen.  */
long draft_judge (const char *target);

/* Name it TARGET, in place of a symbolic link or of an old file; -EBUSY if a
   live process, or an earlier image of this one, wrote that.  */
long draft_replace (struct draft *draft, const char *target);

/* Close it, and remove it unless it was named.  */
void draft_close (struct draft *draft);

/* Whether FD is a profile; if so, set *PROCESS to its first record.  */
bool read_first_process (int fd, struct gmon_process *process);

/* Rename PATH to the name that a descendant with PID would have had.  */
long move_aside (const char *path, uint32_t pid);

#endif

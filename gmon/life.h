/* How readers know that a profile's writer lives, where the lock on the file
   does not last: on overlayfs, and on file systems that cannot map files.  The
   writer then holds a read lock on one byte of GMON_LIFE_FILE.  */

#ifndef GMON_LIFE_H
#define GMON_LIFE_H

#include <fcntl.h>
#include <stdint.h>

#define GMON_LIFE_FILE "/dev/zero"

/* A lock of TYPE on the byte for the profile with these st_dev and st_ino.  */
static inline struct flock
gmon_life_lock (short type, uint64_t device, uint64_t inode)
{
  uint64_t byte = (device * UINT64_C (0x9e3779b97f4a7c15) + inode) << 2 >> 2;
  return (struct flock){ .l_type = type, .l_start = (off_t)byte, .l_len = 1 };
}

#endif

/* The file of a store, mapped shared.  Its length and its mappings grow with
   what it holds, and what is mapped never moves.  No descriptor stays open, so
   the file is made longer through its path.  The caller keeps other threads
   out, except from the functions that take a const file.  */

#ifndef LIBMCOUNT_STORE_FILE_H
#define LIBMCOUNT_STORE_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum
{
  /* Each piece adds a quarter, so these cover the largest profile.  */
  MOST_PIECES = 64,
  /* The length runs ahead by up to this much, to save system calls.  */
  LENGTH_STEP = 64 << 10
};

/* A part of the file that is contiguous in memory.  */
struct piece
{
  char *start;
  size_t offset;
  size_t size;
};

struct mapped_file
{
  uint64_t max_size;
  size_t length;    /* On disk; sparse past POPULATED.  */
  size_t populated; /* What has disk blocks, and may be written.  */
  dev_t device;
  ino_t inode;
  /* The file system cannot map files, so the pieces are private memory.  */
  bool is_in_memory;
  char *moved_to; /* Its path, if someone has renamed it.  */
  /* A mapping of the page that follows the last piece.  The next piece is made
     by enlarging it, which takes no descriptor.  */
  char *seed;
  void *sign_of_life; /* The mapping that holds a lock on /dev/zero.  */
  size_t piece_count;
  struct piece pieces[MOST_PIECES];
};

/* Besides negated error numbers, these say why a file cannot grow.  */
enum
{
  FILE_AT_MAX_SIZE = 1,
  FILE_AT_MEMORY_SHARE,
  FILE_WAS_CUT,
  FILE_WAS_DELETED
};

/* Map the start of the empty file FD.  Return 0 or an error.  */
long file_open (struct mapped_file *file, int fd, uint64_t max_size);

/* Whether a process writes the profile with this DEVICE and INODE, where the
   lock on the file cannot tell.  This opens a descriptor.  */
bool is_alive_elsewhere (dev_t device, ino_t inode);

/* Find SIZE writable bytes in one piece, at *OFFSET or else as soon after it
   as can be.  Return 0 or why there are none.  */
long file_make_room (struct mapped_file *file, const char *path,
                     size_t *offset, size_t size);

/* How large the file may become under the present limits.  */
uint64_t file_largest_size (const struct mapped_file *file);

/* Give the file its largest size now, in a hole; or take the hole away.  */
void file_lengthen (struct mapped_file *file, const char *path);
void file_shorten (struct mapped_file *file, const char *path);

/* Map the file up to its length.  */
void file_map_rest (struct mapped_file *file);

/* The piece that holds ADDRESS, or NULL.  */
const struct piece *file_piece_of (const struct mapped_file *file,
                                   const void *address);

/* Where the byte at OFFSET is mapped.  */
void *file_at (const struct mapped_file *file, size_t offset);

/* Put zeroed private pages in the place of all pieces.  */
bool file_blank_out (const struct mapped_file *file);

/* Unmap the file.  Zeroed private pages stay in the place of its first KEPT
   bytes.  */
void file_close (struct mapped_file *file, size_t kept);

#endif

/* The source files of a profile's code, each found, checked against the build
   and read once.  */

#ifndef GPROF_MULTI_LOAD_SOURCE_FILES_H
#define GPROF_MULTI_LOAD_SOURCE_FILES_H

#include "gprof-multi/model/profile.h"
#include "gprof-multi/support/lines.h"

struct source_file
{
  /* TEXT holds the lines that the profile's numbers mean, as far as can be
     told.  Otherwise it is empty.  */
  bool is_usable;
  /* Words to follow the file's name, or NULL.  A usable file can have some. */
  const char *trouble;
  struct text_lines text;
};

/* Set the first two members and zero the rest.  */
struct source_files
{
  const struct profile *profile;
  const string_list *folders; /* Where to look for a file that has moved.  */
  VECTOR (struct source_file *) files;
  struct map index;
};

/* The file of PLACE, which has one and lies in the code of OBJECT.  */
const struct source_file *source_file_of (struct source_files *files,
                                          uint32_t object,
                                          struct source_place place);

/* A printable copy of the line NUMBER, without tabs; empty if there is none.
 */
char *source_line (const struct source_file *file, uint32_t number);

/* The last line of the function that begins at FIRST and has code at LAST,
   judged by indentation.  */
uint32_t source_function_end (const struct source_file *file, uint32_t first,
                              uint32_t last);

void source_files_free (struct source_files *files);

#endif

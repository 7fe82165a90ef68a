/* From addresses to source lines, declarations and inlined functions, by
   DWARF.  A unit is read when an address in it is first asked for.  The
   queries are those of object.h.  */

#ifndef GPROF_MULTI_SOURCE_H
#define GPROF_MULTI_SOURCE_H

#include "gprof-multi/object/code.h"
#include "gprof-multi/object/elf_file.h"

struct source_index;

/* SHARED is the file to which dwz moved part of FILE's DWARF, or NULL.
   RUN_PATH, where the object was when it ran, and SEARCH's folders must
   outlive the index.  */
struct source_index *source_index_new (struct elf_file *file,
                                       struct elf_file *shared,
                                       const char *run_path,
                                       struct search_path search);
void source_index_free (struct source_index *index);

void source_start_lines_in_file_0 (struct source_index *index);
bool source_line_at (struct source_index *index, uint64_t address,
                     struct source_place *place);
bool source_declaration (struct source_index *index, uint64_t start,
                         struct source_place *place);
bool source_origin (struct source_index *index, uint64_t start,
                    struct inlined_frame *origin);
size_t source_inlined_frames (struct source_index *index, uint64_t address,
                              const struct inlined_frame **frames);
const char *source_function_name (struct source_index *index, uint64_t address,
                                  bool inlined);
uint64_t source_next_name (struct source_index *index, uint64_t address);
const struct line_range *source_lines (struct source_index *index,
                                       size_t *count);

#endif

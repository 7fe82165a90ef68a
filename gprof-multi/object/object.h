/* What is known about an object's code: functions, source lines, bytes.  It
   comes from an ELF file or from a list.  Files are only read, never loaded,
   and may be of any class, byte order or CPU.  All addresses are link-time
   ones.  Strings live as long as the object.  Symbols and DWARF are read when
   first asked for.  */

#ifndef GPROF_MULTI_OBJECT_H
#define GPROF_MULTI_OBJECT_H

#include "gprof-multi/object/code.h"
#include "gprof-multi/object/demangle.h"

struct object;

/* Open PATH, whatever its build.  On failure, print why and return NULL.  */
struct object *object_open (const char *path,
                            const struct search_path *search);

/* Open the build IDENTITY of the file that was at PATH: there, on SEARCH or in
   a cache.  NULL if it is nowhere.  */
struct object *object_seek (const char *path,
                            const struct object_identity *identity,
                            const struct search_path *search);

/* The same, with a warning if it is nowhere.  */
struct object *object_find (const char *path,
                            const struct object_identity *identity,
                            const struct search_path *search);

/* Open a copy of BYTES, or return NULL if they are no ELF file.  */
struct object *object_from_image (const char *name, const void *bytes,
                                  size_t size,
                                  const struct search_path *search);

/* An object without a file, such as [jit].  Its functions are added one by
   one, at any time; their strings are copied.  */
struct object *object_from_list (const char *name);
void object_add_listed (struct object *object,
                        const struct listed_function *function);

/* Let OBJECT, which is from object_from_list, answer from the SIZE BYTES of a
   list as answers.h writes it.  False if that is damaged.  */
bool object_add_answers (struct object *object, const void *bytes,
                         size_t size);

void object_close (struct object *object);

/* Whether OBJECT is the build IDENTITY.  If so, the cache keeps it.  */
bool object_matches (struct object *object,
                     const struct object_identity *identity);

struct object_facts
{
  const char *path;
  unsigned machine;
  unsigned address_size;
  bool big_endian;
  bool calls_hooks; /* It imports mcount or one of its kin.  */
  bool has_sleds;   /* It is x86-64 code with nops in their place.  */
  bool is_program;  /* It can be run, and is no library as well.  */
  const char *soname;
  uint64_t modified_ns; /* The file's time, or 0.  */
  uint64_t text_start;  /* Of .text.  */
  uint64_t text_end;
  uint64_t code_start; /* The span of the executable segments.  */
  uint64_t code_end;
};

const struct object_facts *object_facts (struct object *object);

/* The function that holds ADDRESS, by symbol sizes and unwind ranges; never
   a neighbour.  False if nothing is known to cover it.  */
bool object_function_at (struct object *object, uint64_t address,
                         struct code_function *function);

/* If TABLE lists any symbols, functions are named from it alone.  This comes
   before any question about them, and TABLE outlives the answers.  */
struct nm_table;
void object_use_symbols (struct object *object, const struct nm_table *table);

/* Whether only the exported functions have names, if any.  */
bool object_is_stripped (struct object *object);

/* Every function, by address.  */
const struct code_function *object_functions (struct object *object,
                                              size_t *count);

const struct raw_symbol *object_raw_symbols (struct object *object,
                                             size_t *count);

/* The file's bytes from ADDRESS to the end of its section, or NULL.  */
const uint8_t *object_bytes_at (struct object *object, uint64_t address,
                                size_t *size);

/* Repeat a fault of binutils 2.40, which starts each sequence of a DWARF 5
   line table in file 0 where the standard says 1.  This comes before any
   question about lines.  */
void object_start_lines_in_file_0 (struct object *object);

/* The place of the last line row at or before ADDRESS in its sequence.  */
bool object_line_at (struct object *object, uint64_t address,
                     struct source_place *place);

/* Where the function that starts at START is declared.  */
bool object_declaration (struct object *object, uint64_t start,
                         struct source_place *place);

/* The functions that are inlined at ADDRESS, outermost first.  The array lasts
   until the next such question.  */
size_t object_inlined_frames (struct object *object, uint64_t address,
                              const struct inlined_frame **frames);

/* The name and the declaration that inlined copies of the function at START
   have.  Its symbol may differ, and its clones have the same origin.  */
bool object_origin (struct object *object, uint64_t start,
                    struct inlined_frame *origin);

/* The mangled name of the innermost function inlined at ADDRESS, or NULL.  */
const char *object_inlined_at (struct object *object, uint64_t address);

/* The same for the function around ADDRESS, whatever its symbols are.  */
const char *object_source_name_at (struct object *object, uint64_t address);

/* The first address above ADDRESS at which those two answers may change.  */
uint64_t object_next_name (struct object *object, uint64_t address);

/* All of the line table, by address.  */
const struct line_range *object_lines (struct object *object, size_t *count);

#endif

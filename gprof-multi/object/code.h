/* The values in which questions about code are asked and answered.  */

#ifndef GPROF_MULTI_CODE_H
#define GPROF_MULTI_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Which build of a file a run used.  */
struct object_identity
{
  const uint8_t *build_id;
  size_t build_id_size;
  bool has_digest;
  bool has_stamp; /* DIGEST is then one of the file's size and times.  */
  uint64_t digest;
  const char *real_path; /* Where its path led then, or NULL.  */
};

/* Folders from --object-path.  */
struct search_path
{
  const char *const *folders;
  size_t count;
};

struct code_function
{
  uint64_t start; /* Of the function, also for an address in a fragment.  */
  uint64_t size;
  const char *name; /* Mangled, without version; NULL if it has none.  */
  const char *merged_with; /* Another function with this code, or NULL.  */
  bool is_local;
  bool is_plt; /* NAME is then "TARGET@plt".  */
};

/* An entry of .symtab as it stands, for those who have their own rules.  */
struct raw_symbol
{
  const char *name;
  uint64_t address;
  uint64_t size;
  uint8_t binding; /* STB_*.  */
  uint8_t type;    /* STT_*.  */
  bool is_defined;
  bool by_descriptor; /* ADDRESS is where its ppc64 descriptor leads.  */
  bool in_code;       /* Its section is executable.  */
};

struct source_place
{
  const char *file; /* With the compilation folder.  */
  uint32_t line;
  const uint8_t *md5; /* Of the file as it was compiled: 16 bytes, or NULL.  */
};

/* A copy of a function that the compiler put into its caller.  A place that is
   not known has no file.  */
struct inlined_frame
{
  const char *name; /* Mangled, or else with its namespaces and classes.  */
  struct source_place declared;
  struct source_place call; /* In the caller.  */
  /* For a symbol with one of Rust's hashes, which change between builds: what
     tells it from others that differ only in that hash, such as "f<u8>", or ""
     if there are none.  NULL if nothing does, and for other symbols.  */
  const char *instance;
};

/* Code from START up to END belongs to PLACE.  */
struct line_range
{
  uint64_t start;
  uint64_t end;
  struct source_place place;
};

/* A function that is known from a list, and not from a file.  */
struct listed_function
{
  uint64_t start;
  uint64_t size;
  const char *name;
  struct source_place declared; /* Its file is NULL if it is not known.  */
  bool by_line; /* An address less START is a line of that file.  */
};

#endif

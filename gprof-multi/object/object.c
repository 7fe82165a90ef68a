#include "gprof-multi/object/object.h"

#include "gprof-multi/object/answers.h"
#include "gprof-multi/object/cache.h"
#include "gprof-multi/object/dynamic.h"
#include "gprof-multi/object/elf_open.h"
#include "gprof-multi/object/functions.h"
#include "gprof-multi/object/go_source.h"
#include "gprof-multi/object/identity.h"
#include "gprof-multi/object/listed.h"
#include "gprof-multi/object/search.h"
#include "gprof-multi/object/source.h"
#include "gprof-multi/object/symbols.h"

#include <stdlib.h>
#include <string.h>

/* What follows FACTS is filled when first needed.  */
struct object
{
  struct elf_file *file;
  char *run_path;
  string_list folders;
  struct object_facts facts;
  struct function_list list;
  struct answers *answers; /* If it has any, they are all that it knows.  */
  const struct nm_table *nm_table;
  bool sought_debug_file;
  struct elf_file *debug_file;
  struct elf_file *shared_debug_file;
  struct function_table *functions;
  struct raw_symbol *raw_symbols;
  size_t raw_symbol_count;
  string_list dotted_names;
  bool starts_lines_in_file_0;
  struct source_index *source;
  bool sought_go_table;
  struct go_table go_table;
};

static void
find_code (const struct elf_file *file, struct object_facts *facts)
{
  for (size_t i = 0; i < file->segments.count; i++)
    {
      const struct elf_segment *segment = &file->segments.items[i];
      uint64_t end = segment->address + segment->memory_size;
      if (segment->type != PT_LOAD || !(segment->flags & PF_X)
          || end <= segment->address)
        continue;
      if (!facts->code_end || segment->address < facts->code_start)
        facts->code_start = segment->address;
      if (end > facts->code_end)
        facts->code_end = end;
    }

  /* A debug file has the section's header without its bytes.  */
  for (size_t i = 0; i < file->sections.count && !facts->text_end; i++)
    {
      const struct elf_section *section = &file->sections.items[i];
      uint64_t end = section->address + section->size;
      if (strcmp (section->name, ".text") == 0 && end > section->address)
        {
          facts->text_start = section->address;
          facts->text_end = end;
        }
    }
}

static bool
can_be_run (const struct elf_file *file)
{
  for (size_t i = 0; i < file->segments.count; i++)
    if (file->segments.items[i].type == PT_INTERP)
      return true;
  return file->type == ET_EXEC;
}

static struct object *
new_object (struct elf_file *file, const char *run_path,
            const struct search_path *search)
{
  if (!file)
    return NULL;
  struct object *object = xcalloc (1, sizeof *object);
  object->file = file;
  object->run_path = xstrdup (run_path);
  for (size_t i = 0; search && i < search->count; i++)
    *VECTOR_ADD (&object->folders) = xstrdup (search->folders[i]);
  object->facts = (struct object_facts){
    .path = file->path,
    .machine = file->machine,
    .address_size = file->word_size,
    .big_endian = file->big_endian,
    .calls_hooks = imports_hooks (file),
    .modified_ns = file->modified_ns,
    .soname = dynamic_soname (file),
  };
  object->facts.is_program = can_be_run (file) && !object->facts.soname;
  object->facts.has_sleds = file->machine == EM_X86_64
                            && !object->facts.calls_hooks
                            && is_prepared_for_hooks (file);
  find_code (file, &object->facts);
  return object;
}

struct object *
object_open (const char *path, const struct search_path *search)
{
  const char *problem;
  struct elf_file *file = elf_open (path, &problem);
  if (file && file->type != ET_REL)
    return new_object (file, path, search);
  fail ("%s: %s", path,
        file ? "it is an object file; name the linked program" : problem);
  elf_close (file);
  return NULL;
}

struct object *
object_seek (const char *path, const struct object_identity *identity,
             const struct search_path *search)
{
  return new_object (find_build (path, identity, search), path, search);
}

struct object *
object_find (const char *path, const struct object_identity *identity,
             const struct search_path *search)
{
  struct object *object = object_seek (path, identity, search);
  if (!object)
    warn_of_lost_build (path, search);
  return object;
}

struct object *
object_from_image (const char *name, const void *bytes, size_t size,
                   const struct search_path *search)
{
  return new_object (elf_from_image (name, bytes, size), name, search);
}

struct object *
object_from_list (const char *name)
{
  return new_object (elf_new (name), name, NULL);
}

void
object_add_listed (struct object *object,
                   const struct listed_function *function)
{
  function_list_add (&object->list, function);
}

bool
object_add_answers (struct object *object, const void *bytes, size_t size)
{
  if (!object->answers)
    object->answers = xcalloc (1, sizeof *object->answers);
  bool ok = answers_read (object->answers, bytes, size);
  object->facts.soname = object->answers->facts.soname;
  object->facts.modified_ns = object->answers->facts.modified_ns;
  object->facts.calls_hooks = object->answers->facts.calls_hooks;
  return ok;
}

void
object_close (struct object *object)
{
  if (!object)
    return;
  if (object->functions)
    function_table_free (object->functions);
  free (object->functions);
  source_index_free (object->source);
  elf_close (object->shared_debug_file);
  elf_close (object->debug_file);
  elf_close (object->file);
  function_list_free (&object->list);
  answers_free (object->answers);
  string_list_free (&object->folders);
  free (object->raw_symbols);
  string_list_free (&object->dotted_names);
  free (object->run_path);
  free (object);
}

bool
object_matches (struct object *object, const struct object_identity *identity)
{
  if (!has_identity (object->file, identity))
    return false;
  cache_keep (object->file, identity, CACHED_OBJECT);
  return true;
}

const struct object_facts *
object_facts (struct object *object)
{
  return &object->facts;
}

static struct search_path
search_path_of (const struct object *object)
{
  return (struct search_path){ (const char *const *)object->folders.items,
                               object->folders.count };
}

static struct elf_file *
debug_file_of (struct object *object)
{
  struct search_path search = search_path_of (object);
  if (!object->sought_debug_file)
    object->debug_file
        = find_debug_file (object->file, object->run_path, &search);
  object->sought_debug_file = true;
  return object->debug_file;
}

static const struct go_table *
go_table_of (struct object *object)
{
  if (!object->sought_go_table)
    go_table_open (&object->go_table, object->file->bytes, object->file->size);
  object->sought_go_table = true;
  return &object->go_table;
}

static struct function_table *
functions_of (struct object *object)
{
  if (!object->functions)
    {
      object->functions = xcalloc (1, sizeof *object->functions);
      function_table_read (object->functions, object->file,
                           debug_file_of (object), object->nm_table);
    }
  return object->functions;
}

void
object_use_symbols (struct object *object, const struct nm_table *table)
{
  object->nm_table = table->symbols.count ? table : NULL;
}

bool
object_function_at (struct object *object, uint64_t address,
                    struct code_function *function)
{
  if (object->answers)
    {
      const struct answer *answer = answers_at (object->answers, address);
      *function = answer->code;
      return answer->is_covered;
    }
  const struct listed_function *listed
      = function_list_find (&object->list, address);
  const struct code_function *found
      = function_table_find (functions_of (object), address);
  if (listed)
    *function = (struct code_function){ .start = listed->start,
                                        .size = listed->size,
                                        .name = listed->name };
  else if (found)
    *function = *found;
  return listed || found;
}

const struct code_function *
object_functions (struct object *object, size_t *count)
{
  if (object->answers)
    {
      *count = object->answers->functions.count;
      return object->answers->functions.items;
    }
  const struct function_table *table = functions_of (object);
  *count = table->functions.count;
  return table->functions.items;
}

bool
object_is_stripped (struct object *object)
{
  if (object->answers)
    return object->answers->facts.is_stripped;
  return !object->list.functions.count && !go_table_of (object)->count
         && fullest_symbol_table (object->file, debug_file_of (object)).count
                < 2;
}

const struct raw_symbol *
object_raw_symbols (struct object *object, size_t *count)
{
  if (!object->raw_symbols)
    {
      struct symbol_table table
          = fullest_symbol_table (object->file, debug_file_of (object));
      object->raw_symbols = xcalloc (table.count, sizeof (struct raw_symbol));
      /* Entry 0 is no symbol.  */
      for (size_t i = 1; i < table.count; i++)
        {
          struct raw_symbol *symbol
              = &object->raw_symbols[object->raw_symbol_count++];
          read_symbol (&table, i, symbol);
          /* binutils call the code behind a descriptor .NAME.  */
          if (symbol->by_descriptor)
            symbol->name = *VECTOR_ADD (&object->dotted_names)
                = xasprintf (".%s", symbol->name);
        }
    }
  *count = object->raw_symbol_count;
  return object->raw_symbols;
}

const uint8_t *
object_bytes_at (struct object *object, uint64_t address, size_t *size)
{
  const struct elf_section *section
      = elf_section_holding (object->file, address);
  *size = section ? section->size - (address - section->address) : 0;
  return section ? section->bytes + (address - section->address) : NULL;
}

static struct source_index *
source_of (struct object *object)
{
  if (!object->source)
    {
      struct search_path search = search_path_of (object);
      struct elf_file *file = object->file;
      if (!has_dwarf (file) && debug_file_of (object))
        file = object->debug_file;
      object->shared_debug_file = find_shared_debug_file (file, &search);
      object->source = source_index_new (file, object->shared_debug_file,
                                         object->run_path, search);
      if (object->starts_lines_in_file_0)
        source_start_lines_in_file_0 (object->source);
    }
  return object->source;
}

void
object_start_lines_in_file_0 (struct object *object)
{
  object->starts_lines_in_file_0 = true;
}

bool
object_line_at (struct object *object, uint64_t address,
                struct source_place *place)
{
  if (object->answers)
    return (*place = answers_at (object->answers, address)->line).file;
  const struct listed_function *listed
      = function_list_find (&object->list, address);
  if (!listed)
    return source_line_at (source_of (object), address, place)
           || go_line_at (go_table_of (object), address, place);
  *place = (struct source_place){ .file = listed->declared.file,
                                  .line = address - listed->start };
  return listed->by_line && place->file && place->line;
}

bool
object_declaration (struct object *object, uint64_t start,
                    struct source_place *place)
{
  if (object->answers)
    return (*place = answers_at (object->answers, start)->declared).file;
  const struct listed_function *listed
      = function_list_find (&object->list, start);
  if (!listed)
    return source_declaration (source_of (object), start, place)
           || go_declaration (go_table_of (object), start, place);
  *place = listed->declared;
  return place->file;
}

bool
object_origin (struct object *object, uint64_t start,
               struct inlined_frame *origin)
{
  if (object->answers)
    return (*origin = answers_at (object->answers, start)->origin).name;
  bool is_known = source_origin (source_of (object), start, origin);
  const struct code_function *code
      = function_table_find (functions_of (object), start);
  if (!code || !code->name || !rust_stem_length (code->name))
    return is_known;
  if (!is_known)
    *origin = (struct inlined_frame){ .name = code->name };
  if (!origin->instance || !*origin->instance)
    origin->instance
        = function_table_has_namesake (object->functions, code->name) ? NULL
                                                                      : "";
  return true;
}

size_t
object_inlined_frames (struct object *object, uint64_t address,
                       const struct inlined_frame **frames)
{
  if (object->answers)
    return answers_frames (object->answers, address, frames);
  return source_inlined_frames (source_of (object), address, frames);
}

const char *
object_inlined_at (struct object *object, uint64_t address)
{
  return source_function_name (source_of (object), address, true);
}

uint64_t
object_next_name (struct object *object, uint64_t address)
{
  return source_next_name (source_of (object), address);
}

const char *
object_source_name_at (struct object *object, uint64_t address)
{
  return source_function_name (source_of (object), address, false);
}

const struct line_range *
object_lines (struct object *object, size_t *count)
{
  return source_lines (source_of (object), count);
}

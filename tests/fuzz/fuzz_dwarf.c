/* DWARF, plain or compressed.  The input is an ELF file, which serves as its
   own dwz file and its own .dwp package too.  */

#include "gprof-multi/object/dwarf_outline.h"
#include "gprof-multi/object/dwarf_package.h"
#include "gprof-multi/object/elf_open.h"
#include "gprof-multi/object/source.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

enum
{
  MAX_QUESTIONS = 256,
  MAX_TEXT = 1 << 30
};

static void
check_place (const struct source_place *place)
{
  assert (place->line && strlen (place->file) < MAX_TEXT);
}

static void
check_frames (struct source_index *index, uint64_t address)
{
  const struct inlined_frame *frames;
  size_t count = source_inlined_frames (index, address, &frames);
  for (size_t i = 0; i < count; i++)
    {
      assert (strlen (frames[i].name) < MAX_TEXT);
      if (frames[i].call.file)
        check_place (&frames[i].call);
      if (frames[i].declared.file)
        check_place (&frames[i].declared);
    }
}

static void
ask_about (struct source_index *index, const struct line_range *line)
{
  struct source_place place;
  bool has_line = source_line_at (index, line->end - 1, &place);
  assert (has_line && place.line == line->place.line);
  check_place (&place);
  if (source_declaration (index, line->start, &place))
    check_place (&place);
  check_frames (index, line->start);
  struct inlined_frame origin;
  if (source_origin (index, line->start, &origin))
    assert (strlen (origin.name) < MAX_TEXT);
  for (int inlined = 0; inlined < 2; inlined++)
    {
      const char *name = source_function_name (index, line->start, inlined);
      assert (!name || strlen (name) < MAX_TEXT);
    }
}

static void
read_package (struct elf_file *file)
{
  struct dwarf *whole = dwarf_read_units (dwarf_new (file, NULL, NULL));
  for (size_t i = 0; i < whole->units.count && i < MAX_QUESTIONS; i++)
    {
      struct dwarf *part = package_part (file, &whole->units.items[i]);
      if (part && dwarf_read_units (part)->units.count)
        outline_of (part->units.items);
      dwarf_free (part);
    }
  dwarf_free (whole);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  struct elf_file *file = elf_from_image ("input", data, size);
  if (!file)
    return 0;
  file->has_warned = true;
  struct source_index *index
      = source_index_new (file, file, "input", (struct search_path){ 0 });
  size_t count;
  const struct line_range *lines = source_lines (index, &count);
  for (size_t i = 0; i < count; i++)
    {
      assert (lines[i].start < lines[i].end);
      assert (i == 0 || lines[i - 1].end <= lines[i].start);
      if (i < MAX_QUESTIONS)
        ask_about (index, &lines[i]);
    }
  source_index_free (index);
  read_package (file);
  elf_close (file);
  return 0;
}

#include "gprof-multi/load/disassembly.h"

#include "gprof-multi/object/short_name.h"
#include "gprof-multi/support/command.h"
#include "gprof-multi/support/escape.h"

#include <elf.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct stretch
{
  uint64_t start;
  uint64_t size;
};

typedef VECTOR (struct stretch) stretch_list;

static bool
holds (struct stretch stretch, uint64_t address)
{
  return address - stretch.start < stretch.size;
}

/* The function around ADDRESS, or its cold part; of size 0 if neither is
   known.  Decoding must start where an instruction is sure to.  */
static struct stretch
stretch_at (struct object *file, uint64_t address)
{
  struct code_function code = { 0 };
  object_function_at (file, address, &code);
  struct stretch found = { code.start, code.size };
  size_t count = 0;
  const struct raw_symbol *symbols
      = holds (found, address) ? NULL : object_raw_symbols (file, &count);
  for (size_t i = 0; i < count && !holds (found, address); i++)
    if (symbols[i].type == STT_FUNC)
      found = (struct stretch){ symbols[i].address, symbols[i].size };
  return holds (found, address) ? found : (struct stretch){ 0 };
}

static int
by_start (const void *left, const void *right)
{
  const struct stretch *a = left, *b = right;
  return COMPARE (a->start, b->start);
}

static stretch_list
stretches_of (struct object *file, const uint64_t *addresses, size_t count)
{
  stretch_list list = { 0 };
  for (size_t i = 0; i < count; i++)
    {
      bool is_known = false;
      for (size_t j = 0; j < list.count; j++)
        is_known |= holds (list.items[j], addresses[i]);
      struct stretch stretch
          = is_known ? (struct stretch){ 0 } : stretch_at (file, addresses[i]);
      if (stretch.size)
        *VECTOR_ADD (&list) = stretch;
    }
  if (list.count)
    qsort (list.items, list.count, sizeof *list.items, by_start);
  return list;
}

/* TEXT, which this changes, with a short name in its "<NAME+OFFSET>".  */
static char *
readable (char *text)
{
  for (char *tab = text; (tab = strchr (tab, '\t'));)
    *tab = ' ';
  char *name = strstr (text, " <"), *end = strrchr (text, '>');
  if (!name || end < name)
    return escape_text (text, "");
  *name = *end = '\0';
  name += strlen (" <");
  char *offset = strstr (name, "+0x");
  char *tail = xstrdup (offset ? offset : "");
  if (offset)
    *offset = '\0';
  char *brief = short_name (name, DETAIL_NONE);
  char *whole = xasprintf ("%s <%s%s>%s", text, brief, tail, end + 1);
  char *printable = escape_text (whole, "");
  free (whole);
  free (brief);
  free (tail);
  return printable;
}

/* An instruction's line is "  ADDRESS:\tTEXT".  */
static void
add_instructions (instruction_list *list, struct object *file, char *output,
                  struct stretch stretch)
{
  for (char *line; (line = strsep (&output, "\n"));)
    {
      char *rest;
      uint64_t address = strtoull (line, &rest, 16);
      struct instruction *last
          = list->count ? &list->items[list->count - 1] : NULL;
      if (strncmp (rest, ":\t", 2) != 0 || !holds (stretch, address)
          || (last && last->address >= address))
        continue;
      if (last && last->end > address)
        last->end = address;
      struct instruction *added = VECTOR_ADD (list);
      added->address = address;
      added->end = stretch.start + stretch.size;
      added->text = readable (rest + 2);
      object_line_at (file, address, &added->place);
    }
}

static char *
run_objdump (const char *path, struct stretch stretch)
{
  char start[64], stop[64];
  snprintf (start, sizeof start, "--start-address=%" PRIu64, stretch.start);
  snprintf (stop, sizeof stop, "--stop-address=%" PRIu64,
            stretch.start + stretch.size);
  return command_output ((const char *[]){
      "objdump", "-dC", "--no-show-raw-insn", start, stop, "--", path, NULL });
}

const char *
disassemble (instruction_list *list, const struct profile_object *object,
             const uint64_t *addresses, size_t count)
{
  if (object->is_named || object->is_pseudo)
    return "has no file to disassemble";
  if (!object->file_path)
    return "its instructions need its file; give the folder with "
           "--object-path";
  const char *trouble = NULL;
  stretch_list stretches = stretches_of (object->file, addresses, count);
  for (size_t i = 0; i < stretches.count && !trouble; i++)
    {
      char *output = run_objdump (object->file_path, stretches.items[i]);
      if (output)
        add_instructions (list, object->file, output, stretches.items[i]);
      else
        trouble = errno == ENOENT
                      ? "its instructions need objdump; install binutils"
                      : "objdump cannot disassemble it; for another CPU, "
                        "install binutils-multiarch";
      free (output);
    }
  free (stretches.items);
  return trouble || list->count ? trouble
                                : "the bounds of this code are not known";
}

void
instructions_free (instruction_list *list)
{
  for (size_t i = 0; i < list->count; i++)
    free (list->items[i].text);
  free (list->items);
}

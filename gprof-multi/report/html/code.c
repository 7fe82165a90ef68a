#include "gprof-multi/report/html/code.h"

#include "gprof-multi/load/disassembly.h"
#include "gprof-multi/load/source_files.h"
#include "gprof-multi/report/html/packed.h"
#include "gprof-multi/report/html/rows.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum
{
  /* More lines than this without time are left out of a function.  */
  LONGEST_GAP = 100,
  /* Each function takes a run of objdump, and each instruction 30 bytes.  */
  MOST_DISASSEMBLED = 50,
  MOST_INSTRUCTIONS = 30000
};

struct embedding
{
  struct json *json;
  const struct profile *profile;
  struct page_files *files;
  struct source_files sources;
  /* The locations of function I are LOCATIONS[STARTS[I]] and on, up to those
     of the next, by file and line.  */
  uint32_t *locations;
  uint32_t *starts;
};

/* A number as the key of a member.  */
struct key
{
  char text[sizeof "4294967295"];
};

static struct key
key_of (uint32_t number)
{
  struct key key;
  snprintf (key.text, sizeof key.text, "%" PRIu32, number);
  return key;
}

uint32_t
page_file (struct page_files *files, uint32_t object,
           struct source_place place)
{
  uint32_t fresh = (uint32_t)files->list.count;
  uint32_t number
      = map_intern (&files->index, hash_string (place.file), 0, fresh);
  if (number == fresh)
    *VECTOR_ADD (&files->list)
        = (struct page_file){ .object = object, .place = place };
  return number;
}

static int
compare_files (const char *left, const char *right)
{
  return left == right ? 0 : strcmp (left ? left : "", right ? right : "");
}

static int
by_function_and_line (const void *context, uint32_t left, uint32_t right)
{
  const struct location *all = context, *a = all + left, *b = all + right;
  int order = COMPARE (a->function, b->function);
  if (!order)
    order = compare_files (a->place.file, b->place.file);
  return order ? order : COMPARE (a->place.line, b->place.line);
}

static void
group_locations (struct embedding *page)
{
  const struct profile *profile = page->profile;
  page->locations
      = sorted_indexes (profile->locations.count, by_function_and_line,
                        profile->locations.items);
  page->starts = xcalloc (profile->functions.count + 1, sizeof *page->starts);
  for (size_t i = 0; i < profile->locations.count; i++)
    page->starts[profile->locations.items[i].function + 1]++;
  for (size_t i = 0; i < profile->functions.count; i++)
    page->starts[i + 1] += page->starts[i];
}

static const struct location *
location_at (const struct embedding *page, uint32_t at)
{
  return &page->profile->locations.items[page->locations[at]];
}

/* Embed the lines of FUNCTION from FIRST to LAST, both of which have time.
   They reach back to its declaration and on to its end if those are near.  */
static void
put_part (struct embedding *page, const struct function *function,
          struct source_place first, uint32_t last)
{
  uint32_t number = page_file (page->files, function->object, first);
  struct page_file *file = &page->files->list.items[number];
  const struct source_file *source
      = source_file_of (&page->sources, file->object, file->place);
  if (last > source->text.lines.count)
    return;
  struct source_place declared = function->declared;
  if (!compare_files (declared.file, first.file) && declared.line
      && declared.line <= first.line)
    {
      if (first.line - declared.line <= LONGEST_GAP)
        first.line = declared.line;
      uint32_t end = source_function_end (source, declared.line, last);
      if (end - last <= LONGEST_GAP)
        last = end;
    }
  for (uint32_t line = first.line; line <= last; line++)
    *VECTOR_ADD (&file->lines) = line;
  json_open (page->json, NULL, '[');
  json_count (page->json, NULL, number);
  json_count (page->json, NULL, first.line);
  json_count (page->json, NULL, last);
  json_close (page->json, ']');
}

static void
put_source (struct embedding *page, uint32_t index)
{
  const struct function *function = &page->profile->functions.items[index];
  json_open (page->json, key_of (index).text, '[');
  for (uint32_t at = page->starts[index], end = page->starts[index + 1];
       at < end;)
    {
      struct source_place first = location_at (page, at++)->place;
      if (!first.file || !first.line)
        continue;
      uint32_t last = first.line;
      for (; at < end; at++)
        {
          struct source_place next = location_at (page, at)->place;
          if (compare_files (next.file, first.file) != 0
              || next.line - last > LONGEST_GAP)
            break;
          last = next.line;
        }
      put_part (page, function, first, last);
    }
  json_close (page->json, ']');
}

/* Write LIST, which is not empty, as the member KEY.  */
static void
put_listing (struct embedding *page, const char *key, uint32_t object,
             const instruction_list *list)
{
  packed_numbers numbers = { 0 };
  VECTOR (char) texts = { 0 };
  uint64_t previous = 0;
  for (size_t i = 0; i < list->count; i++)
    {
      const struct instruction *it = &list->items[i];
      uint32_t line = it->place.file ? it->place.line : 0;
      packed_add (&numbers, it->address - previous);
      packed_add (&numbers, it->end - it->address);
      packed_add (&numbers, line);
      if (line)
        {
          uint32_t file = page_file (page->files, object, it->place);
          *VECTOR_ADD (&page->files->list.items[file].lines) = line;
          packed_add (&numbers, file);
        }
      previous = it->address;
      for (const char *letter = it->text; *letter; letter++)
        if (letter[0] != ' ' || letter[1] != ' ')
          *VECTOR_ADD (&texts) = *letter;
      *VECTOR_ADD (&texts) = i + 1 < list->count ? '\n' : '\0';
    }
  json_open (page->json, key, '{');
  put_packed (page->json, "numbers", &numbers);
  json_string (page->json, "texts", texts.items);
  json_close (page->json, '}');
  free (texts.items);
}

/* Write the instructions of the function INDEX unless they are more than ROOM,
   and return how many were written.  */
static size_t
put_instructions (struct embedding *page, uint32_t index, size_t room)
{
  const struct function *function = &page->profile->functions.items[index];
  const struct profile_object *object
      = &page->profile->objects.items[function->object];
  /* Those of its locations lead to any cold part.  */
  VECTOR (uint64_t) addresses = { 0 };
  *VECTOR_ADD (&addresses) = function->address;
  for (uint32_t at = page->starts[index]; at < page->starts[index + 1]; at++)
    if (location_at (page, at)->inlined_into == NO_INDEX)
      *VECTOR_ADD (&addresses) = location_at (page, at)->address;

  instruction_list list = { 0 };
  const char *trouble
      = disassemble (&list, object, addresses.items, addresses.count);
  size_t count = trouble || list.count > room ? 0 : list.count;
  if (trouble)
    {
      char *text = xasprintf ("%s: %s", object->label, trouble);
      json_string (page->json, key_of (index).text, text);
      free (text);
    }
  if (count)
    put_listing (page, key_of (index).text, function->object, &list);
  instructions_free (&list);
  free (addresses.items);
  return count;
}

static int
hottest_first (const void *context, uint32_t left, uint32_t right)
{
  const double *heat = context;
  return COMPARE (heat[right], heat[left]);
}

/* A new array of the functions, by the time in their instructions, which take
   in inlined code.  The time of what they call counts a little.  */
static uint32_t *
functions_by_heat (const struct profile *profile)
{
  const struct location *locations = profile->locations.items;
  double *heat = xcalloc (profile->functions.count, sizeof *heat);
  for (size_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *real = &locations[i];
      while (real->inlined_into != NO_INDEX)
        real = &locations[real->inlined_into];
      heat[real->function] += locations[i].seconds;
    }
  for (size_t i = 0; i < profile->functions.count; i++)
    heat[i] += profile->functions.items[i].total_seconds / 1000;
  uint32_t *order
      = sorted_indexes (profile->functions.count, hottest_first, heat);
  free (heat);
  return order;
}

static void
put_hot_instructions (struct embedding *page)
{
  const struct profile *profile = page->profile;
  uint32_t *order = functions_by_heat (profile);
  size_t room = MOST_INSTRUCTIONS, tried = 0;
  for (size_t i = 0; i < profile->functions.count && tried < MOST_DISASSEMBLED;
       i++)
    {
      const struct function *function = &profile->functions.items[order[i]];
      const struct profile_object *object
          = &profile->objects.items[function->object];
      if (function->total_seconds > 0 && function->has_code
          && !object->is_pseudo && !object->is_named)
        {
          room -= put_instructions (page, order[i], room);
          tried++;
        }
    }
  free (order);
}

static int
ascending (const void *left, const void *right)
{
  return COMPARE (*(const uint32_t *)left, *(const uint32_t *)right);
}

static void
put_file (struct embedding *page, struct page_file *file, bool omits_text)
{
  const struct source_file *source
      = omits_text
            ? NULL
            : source_file_of (&page->sources, file->object, file->place);
  uint32_t *lines = file->lines.items;
  size_t count = source && source->is_usable ? file->lines.count : 0;
  if (count)
    qsort (lines, count, sizeof *lines, ascending);
  json_open (page->json, NULL, '{');
  put_printable (page->json, "path", file->place.file);
  json_string (page->json, "trouble", source ? source->trouble : NULL);
  json_open (page->json, "lines", '{');
  for (size_t i = 0; i < count; i++)
    if (i == 0 || lines[i] != lines[i - 1])
      {
        char *text = source_line (source, lines[i]);
        json_string (page->json, key_of (lines[i]).text, text);
        free (text);
      }
  json_close (page->json, '}');
  json_close (page->json, '}');
}

void
put_code (struct json *json, const struct profile *profile,
          struct page_files *files, const string_list *folders,
          bool omits_text)
{
  struct embedding page
      = { json, profile, files, .sources = { .profile = profile, folders } };
  /* Without stacks, the page has no times to set beside the code.  */
  bool embeds = !omits_text && profile->frames.count;
  group_locations (&page);
  json_open (json, "code", '{');
  json_bool (json, "isOmitted", omits_text);
  json_open (json, "sources", '{');
  for (uint32_t i = 0; embeds && i < profile->functions.count; i++)
    if (profile->functions.items[i].total_seconds > 0)
      put_source (&page, i);
  json_close (json, '}');
  json_open (json, "instructions", '{');
  if (embeds)
    put_hot_instructions (&page);
  json_close (json, '}');
  json_open (json, "files", '[');
  for (size_t i = 0; i < files->list.count; i++)
    {
      put_file (&page, &files->list.items[i], omits_text);
      free (files->list.items[i].lines.items);
    }
  json_close (json, ']');
  json_close (json, '}');
  free (files->list.items);
  map_free (&files->index);
  source_files_free (&page.sources);
  free (page.locations);
  free (page.starts);
}

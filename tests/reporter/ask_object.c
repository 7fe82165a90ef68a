/* Shows the tests what gprof-multi/object/ knows, as tab-separated lines.

     ask-object demangle [STYLE]       for each name on standard input
     ask-object advice PATH
     ask-object short                  for each name
     ask-object fit COLUMNS            the same
     ask-object match                  the SPECs that the first line answers to
     ask-object at|frames FILE [FOLDER...]  for each hex address
     ask-object functions|merged|lines|facts|sources FILE [FOLDER...]  */

#include "gprof-multi/object/advice.h"
#include "gprof-multi/object/object.h"
#include "gprof-multi/object/short_name.h"
#include "gprof-multi/object/source_check.h"
#include "gprof-multi/support/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *
or_empty (const char *text)
{
  return text ? text : "";
}

static void
print_place (bool is_known, const struct source_place *place)
{
  putchar ('\t');
  if (is_known)
    printf ("%s:%" PRIu32, place->file, place->line);
}

static void
print_function (const struct code_function *function)
{
  printf ("%" PRIx64 "\t%" PRIx64 "\t%s", function->start, function->size,
          or_empty (function->name));
}

static void
show_addresses (struct object *object)
{
  for (char line[64]; fgets (line, sizeof line, stdin);)
    {
      uint64_t address = strtoull (line, NULL, 16);
      struct code_function function = { 0 };
      struct source_place place;
      object_function_at (object, address, &function);
      print_function (&function);
      print_place (object_declaration (object, function.start, &place),
                   &place);
      print_place (object_line_at (object, address, &place), &place);
      printf ("\t%s\n", or_empty (object_inlined_at (object, address)));
    }
}

/* Each inlined frame has its name, its declaration and its call.  The line of
   the address comes last.  */
static void
show_frames (struct object *object)
{
  for (char line[64]; fgets (line, sizeof line, stdin);)
    {
      uint64_t address = strtoull (line, NULL, 16);
      const struct inlined_frame *frames;
      struct source_place place;
      size_t count = object_inlined_frames (object, address, &frames);
      for (size_t i = 0; i < count; i++)
        {
          printf ("\t%s", frames[i].name);
          print_place (frames[i].declared.file, &frames[i].declared);
          print_place (frames[i].call.file, &frames[i].call);
        }
      print_place (object_line_at (object, address, &place), &place);
      putchar ('\n');
    }
}

static void
show_functions (struct object *object)
{
  size_t count;
  const struct code_function *functions = object_functions (object, &count);
  for (size_t i = 0; i < count; i++)
    {
      print_function (&functions[i]);
      putchar ('\n');
    }
}

static void
show_merged (struct object *object)
{
  size_t count;
  const struct code_function *functions = object_functions (object, &count);
  for (size_t i = 0; i < count; i++)
    if (functions[i].merged_with)
      printf ("%s\t%s\n", functions[i].name, functions[i].merged_with);
}

static void
show_lines (struct object *object)
{
  size_t count;
  const struct line_range *lines = object_lines (object, &count);
  for (size_t i = 0; i < count; i++)
    {
      printf ("%" PRIx64 "\t%" PRIx64, lines[i].start, lines[i].end);
      print_place (true, &lines[i].place);
      putchar ('\n');
    }
}

static void
show_facts (struct object *object)
{
  const struct object_facts *facts = object_facts (object);
  printf ("%u\t%s\t%s\t%s\n", 8 * facts->address_size,
          facts->big_endian ? "big" : "little", or_empty (facts->soname),
          facts->calls_hooks ? "instrumented" : "plain");
}

/* How the source of each function has changed.  */
static void
show_sources (struct object *object)
{
  static const char *const words[] = { [SOURCE_UNCHANGED] = "unchanged",
                                       [SOURCE_NEWER] = "newer",
                                       [SOURCE_EDITED] = "edited" };
  size_t count;
  const struct code_function *functions = object_functions (object, &count);
  struct source_place place;
  for (size_t i = 0; i < count; i++)
    if (object_declaration (object, functions[i].start, &place))
      puts (words[source_change (place.file, place.md5,
                                 object_facts (object)->modified_ns)]);
}

/* A new string, or NULL at the end.  */
static char *
read_name (void)
{
  char *line = NULL;
  size_t size = 0;
  if (getline (&line, &size, stdin) > 0)
    {
      line[strcspn (line, "\n")] = '\0';
      return line;
    }
  free (line);
  return NULL;
}

static void
show_demangled (const char *style)
{
  struct demangler *demangler = demangler_in_style (style);
  for (char *line; (line = read_name ()); free (line))
    {
      char *name = demangle (demangler, line);
      puts (name ? name : line);
      free (name);
    }
  demangler_free (demangler);
}

static void
show_shortened (const char *columns)
{
  for (char *line; (line = read_name ()); free (line))
    {
      char *name = columns ? fit_label (line, strtoul (columns, NULL, 10))
                           : short_name (line, DETAIL_NONE);
      puts (name);
      free (name);
    }
}

static void
show_advice (const char *path)
{
  char *advice = advice_for_names (path);
  puts (advice);
  free (advice);
}

static void
show_matches (const char *unused)
{
  (void)unused;
  char *name = read_name ();
  for (char *spec; name && (spec = read_name ()); free (spec))
    if (name_answers_to (name, spec))
      puts (spec);
  free (name);
}

static const struct
{
  const char *name;
  void (*show) (const char *argument);
} name_questions[] = {
  { "advice", show_advice },   { "demangle", show_demangled },
  { "fit", show_shortened },   { "match", show_matches },
  { "short", show_shortened },
};

static const struct
{
  const char *name;
  void (*show) (struct object *object);
} questions[] = {
  { "at", show_addresses },    { "facts", show_facts },
  { "frames", show_frames },   { "functions", show_functions },
  { "lines", show_lines },     { "merged", show_merged },
  { "sources", show_sources },
};

int
main (int argc, char **argv)
{
  for (size_t i = 0; argc > 1 && i < COUNT_OF (name_questions); i++)
    if (strcmp (argv[1], name_questions[i].name) == 0)
      {
        name_questions[i].show (argv[2]);
        return EXIT_SUCCESS;
      }
  for (size_t i = 0; argc > 2 && i < COUNT_OF (questions); i++)
    if (strcmp (argv[1], questions[i].name) == 0)
      {
        struct search_path search
            = { (const char *const *)argv + 3, argc - 3 };
        struct object *object = object_open (argv[2], &search);
        if (!object)
          return EXIT_BAD_INPUT;
        questions[i].show (object);
        object_close (object);
        return EXIT_SUCCESS;
      }
  return EXIT_USAGE;
}

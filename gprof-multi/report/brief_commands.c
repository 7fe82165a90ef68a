#include "gprof-multi/report/brief_commands.h"

#include "gprof-multi/support/escape.h"
#include "gprof-multi/support/map.h"
#include "gprof-multi/support/sort.h"
#include "gprof-multi/support/text.h"

#include <stdlib.h>
#include <string.h>

#define GAP " ..."

struct word
{
  const char *text;
  uint32_t tally; /* Its index in the tallies.  */
  bool is_repeat; /* The command has it earlier too.  */
  bool is_kept;
};

struct command
{
  char *text; /* The program and the words lie in it.  */
  const char *program;
  VECTOR (struct word) words;
};

/* Of one word among the arguments of one program.  */
struct tally
{
  size_t commands;
  const struct command *last;
};

struct tallies
{
  VECTOR (struct tally) all;
  struct map index;
};

static const char *
without_folder (const char *word)
{
  return *word != '-' && *basename (word) ? basename (word) : word;
}

static void
split_command (struct command *command, const char *text,
               struct tallies *tallies)
{
  char *rest = command->text = xstrdup (text);
  command->program = without_folder (strsep (&rest, " "));
  uint64_t program = hash_string (command->program);
  while (rest)
    {
      const char *word = strsep (&rest, " ");
      if (!*word)
        continue;
      uint32_t at = map_intern (&tallies->index, program, hash_string (word),
                                (uint32_t)tallies->all.count);
      struct tally *tally = at < tallies->all.count
                                ? &tallies->all.items[at]
                                : VECTOR_ADD (&tallies->all);
      bool is_repeat = tally->last == command;
      *tally = (struct tally){ tally->commands + !is_repeat, command };
      *VECTOR_ADD (&command->words)
          = (struct word){ without_folder (word), at, is_repeat, false };
    }
}

struct ranking
{
  const struct word *words;
  const struct tally *tallies;
};

/* A file's name says more than another operand, and that more than an option.
 */
static int
blandness (const char *word)
{
  return *word == '-' ? 2 : !strchr (word + 1, '.');
}

static int
by_rarity (const void *context, uint32_t left, uint32_t right)
{
  const struct ranking *by = context;
  const struct word *a = &by->words[left], *b = &by->words[right];
  return COMPARE (by->tallies[a->tally].commands,
                  by->tallies[b->tally].commands)
             ?: COMPARE (blandness (a->text), blandness (b->text));
}

static void
choose_words (struct command *command, const struct tallies *tallies,
              size_t columns)
{
  struct word *words = command->words.items;
  size_t count = command->words.count;
  struct ranking ranking = { words, tallies->all.items };
  uint32_t *order = sorted_indexes (count, by_rarity, &ranking);
  size_t used = text_columns (command->program) + strlen (GAP);
  for (size_t i = 0; i < count; i++)
    {
      size_t at = order[i];
      /* The word parts its gap in two, shortens it or fills it.  */
      size_t gaps = (at > 0 && !words[at - 1].is_kept)
                    + (at + 1 < count && !words[at + 1].is_kept);
      size_t with_word = used - strlen (GAP) + gaps * strlen (GAP) + 1
                         + text_columns (words[at].text);
      words[at].is_kept = with_word <= columns && !words[at].is_repeat;
      if (words[at].is_kept)
        used = with_word;
    }
  free (order);
}

static char *
join_words (const struct command *command, size_t columns)
{
  const struct word *words = command->words.items;
  char *text = xstrdup (command->program);
  for (size_t i = 0; i < command->words.count; i++)
    if (words[i].is_kept)
      append (&text, " %s", words[i].text);
    else if (i == 0 || words[i - 1].is_kept)
      append (&text, GAP);
  if (text_columns (text) > columns)
    {
      text[text_length_within (text, columns - strlen ("..."))] = '\0';
      append (&text, "...");
    }
  return text;
}

string_list
brief_commands (const char *const *commands, size_t count, size_t columns)
{
  string_list briefs = { 0 };
  struct tallies tallies = { 0 };
  struct command *split = xcalloc (count, sizeof *split);
  for (size_t i = 0; i < count; i++)
    {
      *VECTOR_ADD (&briefs) = escape_text (commands[i], "");
      split_command (&split[i], briefs.items[i], &tallies);
    }
  for (size_t i = 0; i < count; i++)
    {
      if (text_columns (briefs.items[i]) > columns)
        {
          choose_words (&split[i], &tallies, columns);
          free (briefs.items[i]);
          briefs.items[i] = join_words (&split[i], columns);
        }
      free (split[i].words.items);
      free (split[i].text);
    }
  free (split);
  free (tallies.all.items);
  map_free (&tallies.index);
  return briefs;
}

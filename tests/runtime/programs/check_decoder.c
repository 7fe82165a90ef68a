/* Read the output of objdump -d --insn-width=15, and print each line of it
   that x86_decode understands otherwise; then how many lines were compared. */

#include "unwind/x86.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool
starts (const char *text, const char *word)
{
  return !strncmp (text, word, strlen (word));
}

static const char *
past_prefixes (const char *text)
{
  static const char *const prefixes[] = {
    "bnd ", "notrack ", "repz ", "repnz ", "data16 ", "addr32 ", "rex",
    "cs ",  "ds ",      "es ",   "fs ",    "gs ",     "ss ",     "lock "
  };
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (starts (text, prefixes[i]))
      return past_prefixes (text + strcspn (text, " ") + !!strchr (text, ' '));
  return text;
}

static int
flow_of (const char *name)
{
  bool is_indirect = name[strcspn (name, "*<")] == '*';
  if (starts (name, "call"))
    return is_indirect ? X86_INDIRECT_CALL : X86_CALL;
  if (starts (name, "jmp"))
    return is_indirect ? X86_INDIRECT_JUMP : X86_JUMP;
  if (*name == 'j' || starts (name, "loop") || starts (name, "xbegin"))
    return X86_BRANCH;
  return starts (name, "ret") ? X86_RETURN : X86_NEXT;
}

static bool
agrees (uint64_t address, const uint8_t *bytes, size_t size, const char *name)
{
  struct x86_instruction it;
  int flow = flow_of (name);
  if (!x86_decode (bytes, X86_MAX_LENGTH, true, &it) || it.length != size)
    return false;
  /* The patcher moves no odd instruction, and follows none.  */
  if (it.flow != flow
      && (it.flow != X86_ODD || (flow != X86_NEXT && flow != X86_RETURN)))
    return false;
  if (flow == X86_CALL || flow == X86_JUMP || flow == X86_BRANCH)
    return address + size + it.immediate
           == strtoull (name + strcspn (name, " "), NULL, 16);
  const char *comment = strstr (name, "# ");
  if (!comment || !it.is_pc_relative)
    return !comment && !it.is_pc_relative;
  return address + size + it.displacement == strtoull (comment + 2, NULL, 16);
}

int
main (void)
{
  char *line = NULL;
  size_t room = 0, compared = 0;
  while (getline (&line, &room, stdin) > 0)
    {
      uint8_t bytes[X86_MAX_LENGTH] = { 0 };
      size_t size = 0;
      char *at;
      uint64_t address = strtoull (line, &at, 16);
      if (!starts (at, ":\t") || !strchr (at + 2, '\t'))
        continue;
      const char *name = past_prefixes (strchr (at + 2, '\t') + 1);
      for (at += 2; size<sizeof bytes && * at> ' '; at += 3)
        bytes[size++] = strtoul (at, NULL, 16);
      /* Data among the code gives lines that are no instruction, and objdump
         takes fwait for a prefix.  */
      if (strstr (name, "(bad)") || strstr (name, "bad}") || *name < 'a'
          || *bytes == 0x9b)
        continue;
      compared++;
      if (!agrees (address, bytes, size, name))
        fputs (line, stdout);
    }
  printf ("%zu\n", compared);
  free (line);
  return 0;
}

#include "gprof-multi/object/short_name.h"

#include "gprof-multi/support/memory.h"
#include "gprof-multi/support/prefix.h"
#include "gprof-multi/support/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

#define ANONYMOUS "(anonymous namespace)::"
#define CUT_MARK "..."

/* TEXT past the first of the PREFIXES that it starts with, or NULL.  */
static const char *
past_any (const char *text, const char *const *prefixes)
{
  const char *rest = NULL;
  for (; *prefixes && !rest; prefixes++)
    rest = past_prefix (text, *prefixes);
  return rest;
}

static bool
is_word_byte (char byte)
{
  return isalnum ((unsigned char)byte) || byte == '_' || byte & 0x80;
}

/* TEXT past the word that it starts with.  The signs of an operator belong to
   the word, so they are not taken for brackets.  */
static const char *
past_word (const char *text)
{
  static const char *const signs[]
      = { "()",  "[]",     "<=>",       "<<=",   ">>=", "->*", "->",
          "<< ", "<<",     ">>",        "<=",    ">=",  "< ",  "<",
          ">",   " new[]", " delete[]", "\"\" ", " ",   NULL };
  const char *end = text;
  while (is_word_byte (*end))
    end++;
  if (past_prefix (text, "operator") != end)
    return end;
  const char *past_sign = past_any (end, signs);
  return past_sign ? past_sign : end + strspn (end, "+-*/%^&|~!=,");
}

/* TEXT past the bracket that closes its first.  Inside other brackets, and
   right after a parenthesis, an angle bracket may be a comparison.  */
static const char *
past_group (const char *text)
{
  size_t angles = 0, others = 0;
  const char *at = text;
  do
    if (is_word_byte (*at))
      at = past_word (at);
    else
      {
        if (strchr ("([{", *at))
          others++;
        else if (others)
          others -= strchr (")]}", *at) != NULL;
        else if (*at == '<' && at != text && at[-1] == ')')
          at += at[1] == '<';
        else if (*at == '<')
          angles++;
        else if (*at == '>' && at[-1] != '-')
          angles--;
        at++;
      }
  while (*at && (angles || others));
  return at;
}

static const char *
past_token (const char *text)
{
  if (is_word_byte (*text))
    return past_word (text);
  return strchr ("<([{", *text) ? past_group (text) : text + 1;
}

static const char *
past_qualifiers (const char *text)
{
  static const char *const qualifiers[]
      = { " const", " volatile", " restrict", " &&", " &", NULL };
  for (const char *rest;
       (rest = past_any (text, qualifiers)) && !is_word_byte (*rest);)
    text = rest;
  return text;
}

/* TEXT past a scope that callers do not write, or NULL.  Libraries put their
   version in an inline namespace, which a symbol does not mark as such.  */
static const char *
past_hidden_scope (const char *text)
{
  static const char *const scopes[]
      = { ANONYMOUS, "__cxx11::", "__1::", "__ndk1::", "_V2::", NULL };
  static const char *const versioned[] = { "json_abi_", "lts_20", NULL };
  return past_any (text, versioned) ? past_prefix (past_word (text), "::")
                                    : past_any (text, scopes);
}

/* The result, which is never longer than the name.  */
struct shortener
{
  unsigned detail;
  char *start; /* Where the name starts, after words such as "thunk to".  */
  char *out;
  bool is_in_operator; /* A conversion's type may have spaces.  */
};

static void
put (struct shortener *to, const char *text, const char *end)
{
  to->out = mempcpy (to->out, text, end - text);
}

/* Copy from TEXT up to END, less the groups that open with one of DROPPED.  */
static void
put_without (struct shortener *to, const char *text, const char *end,
             const char *dropped)
{
  while (text < end)
    {
      const char *next = past_hidden_scope (text);
      if (!next && strchr (dropped, *text))
        next = past_group (text);
      if (!next)
        {
          next = is_word_byte (*text) ? past_word (text) : text + 1;
          put (to, text, next < end ? next : end);
        }
      text = next;
    }
}

/* Of Rust's "<Type<T> as Trait>", from TEXT up to END, copy "Type".  */
static void
put_self_type (struct shortener *to, const char *text, const char *end)
{
  const char *type = text + 1, *at = type;
  while (at < end - 1 && !past_prefix (at, " as "))
    at = past_token (at);
  put_without (to, type, at < end ? at : end, "<");
}

static void
take_arguments (struct shortener *to, const char *text, const char *end)
{
  if (to->detail & DETAIL_ARGUMENTS)
    put (to, text, end);
  else if (to->out == to->start)
    put_self_type (to, text, end);
  else if (to->out - to->start > 2 && to->out[-1] == ':')
    to->out -= 2; /* Rust writes "f::<T>".  */
  else if (to->out[-1] == ' ')
    to->out--;
}

/* Those of a function that is only a scope are never kept.  */
static const char *
take_parameters (struct shortener *to, const char *text, const char *end)
{
  end = past_qualifiers (end);
  to->is_in_operator = false;
  if (to->out > to->start && to->out[-1] == '!')
    to->out--; /* D writes "f!(T)".  */
  else if (to->detail & DETAIL_PARAMETERS && *end != ':')
    put_without (to, text, end, to->detail & DETAIL_ARGUMENTS ? "" : "<");
  return end;
}

/* A lambda stands for its call operator.  */
static const char *
take_braces (struct shortener *to, const char *text, const char *end)
{
  const char *rest = past_prefix (end, "::operator()");
  put_without (to, text, end, "(");
  return rest ? rest : end;
}

/* Deal with the token at TEXT, and return the next.  */
static const char *
take_token (struct shortener *to, const char *text)
{
  const char *end = past_hidden_scope (text);
  if (end)
    return end;
  /* A function that returns a pointer to a function is written inside it.  */
  if (to->out == to->start
      && (past_prefix (text, "(*") || past_prefix (text, "(&")))
    return text + 2;
  if (past_prefix (text, " [clone "))
    {
      end = past_group (text + 1);
      put (to, text, to->detail & DETAIL_PARAMETERS ? end : text);
      return end;
    }
  end = past_token (text);
  if (*text == '(')
    return take_parameters (to, text, end);
  if (*text == '{')
    return take_braces (to, text, end);
  if (*text == ')')
    return strchrnul (text, '@');
  if (*text == '<')
    take_arguments (to, text, end);
  else if (*text == ' ' && !to->is_in_operator)
    to->out = to->start; /* That was the return type.  */
  else if (!past_prefix (text, "[abi:"))
    put (to, text, end);
  to->is_in_operator |= is_word_byte (*text) && end[-1] == ' ';
  return end;
}

/* The names of Go and of scripts have brackets too, but after a dot.  */
static bool
can_be_shortened (const char *name)
{
  size_t plain = strcspn (name, "(<./:");
  return strstr (name, "::")
         || (plain && name[plain] && strchr ("(<", name[plain]))
         || (plain && name[strlen (name) - 1] == ')');
}

/* gfortran calls a module's function __MODULE_MOD_FUNCTION.  */
static char *
fortran_name (const char *name)
{
  const char *module = past_prefix (name, "__");
  const char *mark = module ? strstr (module, "_MOD_") : NULL;
  return mark ? xasprintf ("%.*s::%s", (int)(mark - module), module,
                           mark + strlen ("_MOD_"))
              : xstrdup (name);
}

char *
short_name (const char *name, unsigned detail)
{
  static const char *const roles[] = { "non-virtual thunk to ",
                                       "virtual thunk to ",
                                       "covariant return thunk to ",
                                       "TLS init function for ",
                                       "TLS wrapper function for ",
                                       "global constructors keyed to ",
                                       "global destructors keyed to ",
                                       "transaction clone for ",
                                       "",
                                       NULL };
  if (!can_be_shortened (name))
    return fortran_name (name);
  char *result = xstrdup (name);
  const char *at = past_any (name, roles);
  char *start = result + (at - name);
  struct shortener to = { detail, start, start, false };
  while (*at)
    at = take_token (&to, at);
  *to.out = '\0';
  if (to.out > start)
    return result;
  free (result);
  return xstrdup (name);
}

/* The start of the next scope or word after that at TEXT, or NULL.  What only
   numbers a lambda or a closure stays with its function.  */
static const char *
next_part (const char *text)
{
  for (const char *at = text; *at && *at != '@' && *at != '{';
       at = past_token (at))
    {
      bool is_scope = past_prefix (at, "::") && !strchr ("{<", at[2]);
      if (is_scope
          || (*at == ' ' && past_qualifiers (at) == at
              && is_word_byte (at[1])))
        return at + 1 + is_scope;
      if (past_prefix (at, "operator "))
        break;
    }
  return NULL;
}

const char *
own_name (const char *name)
{
  for (const char *next; (next = next_part (name));)
    name = next;
  return name;
}

static bool
fits (const char *text, size_t columns)
{
  return !text[text_length_within (text, columns)];
}

char *
fit_label (const char *label, size_t columns)
{
  const size_t mark = strlen (CUT_MARK);
  if (fits (label, columns))
    return xstrdup (label);
  const char *kept = label;
  if (columns <= 3 * mark)
    {
      kept = own_name (label);
      return xasprintf ("%.*s", (int)text_length_within (kept, columns), kept);
    }
  for (const char *next; (kept == label || !fits (kept, columns - mark))
                         && (next = next_part (kept));)
    kept = next;
  const char *before = kept == label ? "" : CUT_MARK;
  size_t room = columns - strlen (before);
  if (fits (kept, room))
    return xasprintf ("%s%s", before, kept);
  return xasprintf ("%s%.*s" CUT_MARK, before,
                    (int)text_length_within (kept, room - mark), kept);
}

static bool
is_or_matches (const char *text, const char *spec)
{
  /* The signs in operator* and operator[] are meant as they stand.  */
  return !strcmp (text, spec)
         || (strpbrk (spec, "*?[") && !strstr (spec, "operator*")
             && !fnmatch (spec, text, 0));
}

/* Go, D and Python part their scopes with dots.  */
static bool
some_end_matches (const char *name, const char *spec)
{
  for (const char *at = name; *at; at = past_token (at))
    if ((at == name || at[-1] == ':' || at[-1] == '.' || at[-1] == '/')
        && !isdigit ((unsigned char)*at) && is_or_matches (at, spec))
      return true;
  return false;
}

bool
name_answers_to (const char *name, const char *spec)
{
  bool found = !strcmp (name, spec);
  unsigned most
      = strpbrk (spec, "(<") ? DETAIL_PARAMETERS | DETAIL_ARGUMENTS : 0;
  char *plain = xstrdup (spec);
  struct shortener to = { .out = plain };
  put_without (&to, spec, spec + strlen (spec), "");
  *to.out = '\0';
  for (unsigned detail = 0; !found && detail <= most; detail++)
    {
      char *form = short_name (name, detail);
      found = some_end_matches (form, spec)
              || (strcmp (plain, spec) != 0 && some_end_matches (form, plain));
      free (form);
    }
  free (plain);
  return found;
}

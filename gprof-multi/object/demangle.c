/* C++ names go to the demangler of the system's C++ library, and the others to
   binutils' c++filt.

   A mangled name refers back to its own parts, so one of 200 bytes can stand
   for terabytes, and the library cannot be told to stop.  Names that could
   grow so are demangled in a child process too.  */

#include "gprof-multi/object/demangle.h"

#include "gprof-multi/object/line_filter.h"
#include "gprof-multi/support/memory.h"
#include "gprof-multi/support/prefix.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HASH_MARK "17h"

enum
{
  MAX_NAME_SIZE = 32766,    /* c++filt splits a longer word.  */
  LIBRARY_NAME_SIZE = 1000, /* The library may refuse a longer name.  */
  SAFE_NAME_SIZE = 512,
  SAFE_REFERENCES = 8, /* Each can at most double the result.  */
  HASH_DIGITS = 16
};

enum language
{
  LANGUAGE_RUST, /* Its older symbols are valid C++ too, so it comes first.  */
  LANGUAGE_CXX,
  LANGUAGE_D,
  LANGUAGE_JAVA,
  LANGUAGE_ADA,
  LANGUAGE_COUNT
};

struct demangler
{
  unsigned languages; /* A bit for each.  */
  bool has_looked;
  char *(*run) (const char *name, char *buffer, size_t *size, int *status);
  struct line_filter guarded_library;
  struct line_filter filters[LANGUAGE_COUNT];
  bool has_warned;
};

size_t
rust_stem_length (const char *symbol)
{
  if (!past_prefix (symbol, "_ZN"))
    return 0;
  for (const char *at = symbol; (at = strstr (at, HASH_MARK)); at++)
    {
      const char *hash = at + strlen (HASH_MARK);
      if (strspn (hash, "0123456789abcdef") == HASH_DIGITS
          && hash[HASH_DIGITS] == 'E' && strchr (".@", hash[HASH_DIGITS + 1]))
        return at - symbol;
    }
  return 0;
}

size_t
clone_stem_length (const char *symbol)
{
  static const char *const kinds[]
      = { ".isra",     ".constprop",  ".part", ".cold",        ".clone",
          ".lto_priv", ".localalias", ".llvm", ".specialized", ".__uniq",
          "" };
  for (const char *dot = symbol; (dot = strchr (dot, '.')); dot++)
    for (size_t i = 0; i < COUNT_OF (kinds); i++)
      {
        const char *rest = past_prefix (dot, kinds[i]);
        if (rest
            && (!*rest || (*rest == '.' && isdigit ((unsigned char)rest[1]))))
          return dot - symbol;
      }
  return strlen (symbol);
}

bool
is_rust_symbol (const char *symbol)
{
  const char *path = past_prefix (symbol, "_R");
  return path ? *path && strchr ("CIMNXY", *path) && strstr (path, "Cs")
              : rust_stem_length (symbol) != 0;
}

/* The demangler would take any other name for a type: "f" for float.  */
static bool
is_cxx_symbol (const char *name)
{
  return past_prefix (name, "_Z") || past_prefix (name, "_GLOBAL__I_")
         || past_prefix (name, "_GLOBAL__D_");
}

static bool
is_d_symbol (const char *name)
{
  const char *rest = past_prefix (name, "_D");
  return rest && (isdigit ((unsigned char)*rest) || !strcmp (rest, "main"));
}

static bool
may_be_ada_symbol (const char *name)
{
  return past_prefix (name, "_ada_") || (*name != '_' && strstr (name, "__"));
}

static const struct
{
  const char *style;
  bool (*has_symbol) (const char *name);
} languages[] = {
  [LANGUAGE_RUST] = { "rust", is_rust_symbol },
  [LANGUAGE_CXX] = { "gnu-v3", is_cxx_symbol },
  [LANGUAGE_D] = { "dlang", is_d_symbol },
  [LANGUAGE_JAVA] = { "java", is_cxx_symbol },
  [LANGUAGE_ADA] = { "gnat", may_be_ada_symbol },
};

static unsigned
languages_of (const char *style)
{
  const unsigned automatic = 1 << LANGUAGE_RUST | 1 << LANGUAGE_CXX;
  if (!style)
    return automatic | 1 << LANGUAGE_D;
  for (unsigned i = 0; i < LANGUAGE_COUNT; i++)
    if (!strcmp (style, languages[i].style))
      return 1U << i;
  return strcmp (style, "auto") ? 0 : automatic;
}

bool
demangling_style_is_known (const char *style)
{
  return languages_of (style) || !strcmp (style, "none");
}

/* The library stays loaded: libstdc++ does not free what it allocates when it
   starts.  */
static bool
load_library (struct demangler *demangler)
{
  static const char *const libraries[]
      = { "libstdc++.so.6", "libc++abi.so.1" };
  if (demangler->has_looked)
    return demangler->run;
  demangler->has_looked = true;
  for (size_t i = 0; i < COUNT_OF (libraries) && !demangler->run; i++)
    {
      void *library = dlopen (libraries[i], RTLD_LAZY);
      demangler->run = library ? dlsym (library, "__cxa_demangle") : NULL;
    }
  if (!demangler->run)
    warning ("C++ names are left mangled; install %s", libraries[0]);
  return demangler->run;
}

static char *
demangle_here (const struct demangler *demangler, const char *name)
{
  int status;
  return demangler->run (name, NULL, NULL, &status);
}

/* The streams are new, since the parent's may hold unwritten text.  */
static bool
serve_by_library (const void *demangler)
{
  FILE *in = fdopen (STDIN_FILENO, "r");
  char *line = NULL;
  for (size_t size = 0; in && getline (&line, &size, in) > 0;)
    {
      line[strcspn (line, "\n")] = '\0';
      char *result = demangle_here (demangler, line);
      dprintf (STDOUT_FILENO, "%s\n", result ? result : line);
      free (result);
    }
  free (line);
  return in && !fclose (in);
}

static bool
serve_by_cxxfilt (const void *style)
{
  execlp ("c++filt", "c++filt", "--no-verbose", "--no-recurse-limit",
          "--no-strip-underscore", "--format", style, NULL);
  return false;
}

struct demangler *
demangler_in_style (const char *style)
{
  struct demangler *demangler = xcalloc (1, sizeof *demangler);
  demangler->languages = languages_of (style);
  demangler->guarded_library = (struct line_filter){ .serve = serve_by_library,
                                                     .context = demangler };
  for (size_t i = 0; i < LANGUAGE_COUNT; i++)
    demangler->filters[i]
        = (struct line_filter){ .serve = serve_by_cxxfilt,
                                .context = languages[i].style };
  return demangler;
}

void
demangler_free (struct demangler *demangler)
{
  if (!demangler)
    return;
  line_filter_stop (&demangler->guarded_library);
  for (size_t i = 0; i < LANGUAGE_COUNT; i++)
    line_filter_stop (&demangler->filters[i]);
  free (demangler);
}

/* A name that is not understood comes back as it was, in Ada's style between
   angle brackets.  */
static char *
ask (struct line_filter *filter, const char *name)
{
  char *answer = line_filter_ask (filter, name);
  if (answer && !past_prefix (answer + (*answer == '<'), name))
    return answer;
  free (answer);
  return NULL;
}

static char *
ask_cxxfilt (struct demangler *demangler, enum language language,
             const char *name)
{
  struct line_filter *filter = &demangler->filters[language];
  char *answer = ask (filter, name);
  if (filter->cannot_serve && !demangler->has_warned)
    warning ("some names are left mangled; install binutils, for its c++filt");
  demangler->has_warned |= filter->cannot_serve;
  return answer;
}

/* Without parsing, this errs on the side of caution.  A reference is S or T,
   digits in base 36, and "_".  "Dp" and "sp" repeat a pattern.  */
static bool
could_explode (const char *name)
{
  unsigned references = 0;
  if (strlen (name) > SAFE_NAME_SIZE || strstr (name, "Dp")
      || (strstr (name, "sp") && strpbrk (name, "IJ")))
    return true;
  for (const char *at = name; (at = strpbrk (at, "ST")); at++)
    references
        += at[strspn (at, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")] == '_';
  return references > SAFE_REFERENCES;
}

static char *
demangle_cxx (struct demangler *demangler, const char *name)
{
  if (!load_library (demangler))
    return NULL;
  char *result = could_explode (name) ? ask (&demangler->guarded_library, name)
                                      : demangle_here (demangler, name);
  return result || strlen (name) <= LIBRARY_NAME_SIZE
             ? result
             : ask_cxxfilt (demangler, LANGUAGE_CXX, name);
}

static char *
demangle_stem (struct demangler *demangler, const char *name)
{
  char *result = NULL;
  for (enum language i = 0; !result && i < LANGUAGE_COUNT; i++)
    if (demangler->languages & 1U << i && languages[i].has_symbol (name))
      result = i == LANGUAGE_CXX ? demangle_cxx (demangler, name)
                                 : ask_cxxfilt (demangler, i, name);
  return result;
}

char *
demangle (struct demangler *demangler, const char *name)
{
  int dots = *name == '.'; /* Before the name of ppc64's code.  */
  size_t length = strcspn (name + dots, "@");
  if (length > MAX_NAME_SIZE)
    return NULL;
  char *stem = xasprintf ("%.*s", (int)length, name + dots);
  char *result = demangle_stem (demangler, stem);
  char *whole = result ? xasprintf ("%.*s%s%s", dots, name, result,
                                    name + dots + length)
                       : NULL;
  free (stem);
  free (result);
  return whole;
}

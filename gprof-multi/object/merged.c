#include "gprof-multi/object/merged.h"

#include "gprof-multi/object/demangle.h"
#include "gprof-multi/support/prefix.h"

bool
linker_can_merge (const struct elf_file *file)
{
  struct cursor in = elf_contents (file, elf_section_named (file, ".comment"));
  while (cursor_left (&in))
    {
      const char *tool = cursor_string (&in);
      if (strstr (tool, "LLD ") || past_prefix (tool, "mold "))
        return true;
    }
  return elf_section_named (file, ".note.gnu.gold-version");
}

/* The kinds of a constructor or a destructor differ in one digit.  Instances
   of a generic function of Rust differ in their hashes, which are not shown.
 */
static bool
are_mangled_aliases (const char *a, const char *b, size_t same)
{
  size_t stem = rust_stem_length (a);
  return (stem && same > stem)
         || (same && strchr ("CD", a[same - 1]) && a[same] && b[same]
             && !strcmp (a + same + 1, b + same + 1));
}

/* Whether NAME is like __libc_STEM.  */
static bool
is_inner_name (const char *name, const char *stem)
{
  return *name == '_' && strstr (name, stem + strspn (stem, "_"));
}

/* Whether REST makes a variant of a name: a version, .localalias or 64.  */
static bool
is_variant_suffix (const char *rest)
{
  return strchr ("@.", *rest) || !strcmp (rest, "64");
}

bool
are_aliases (const char *a, const char *b, bool either_is_weak)
{
  size_t same = 0;
  while (a[same] && a[same] == b[same] && a[same] != '@')
    same++;
  if (is_variant_suffix (a + same) && is_variant_suffix (b + same))
    return true;
  /* Every inline function of C++ is weak; in C only an alias is.  */
  if (past_prefix (a, "_Z") || past_prefix (a, "_R"))
    return are_mangled_aliases (a, b, same);
  return either_is_weak || is_inner_name (a, b) || is_inner_name (b, a);
}

/* Turns the symbols of C++, Rust, D and Ada into what c++filt -i prints.  */

#ifndef GPROF_MULTI_DEMANGLE_H
#define GPROF_MULTI_DEMANGLE_H

#include <stdbool.h>
#include <stddef.h>

struct demangler;

/* Whether STYLE is one of gprof's: none, auto, gnu-v3, java, gnat, dlang or
   rust.  */
bool demangling_style_is_known (const char *style);

/* For a known STYLE, or with NULL for each language whose symbols can be told
   from others.  */
struct demangler *demangler_in_style (const char *style);
void demangler_free (struct demangler *demangler);

/* A new string, or NULL if NAME is not mangled or cannot be demangled.  */
char *demangle (struct demangler *demangler, const char *name);

/* The length of the part of SYMBOL before the hash of Rust's older scheme, or
   0 if it is not of that scheme.  */
size_t rust_stem_length (const char *symbol);

/* The length of SYMBOL without the suffixes of a compiler's clone, such as
   .isra.0.  The dots in the names of Go, Python and Rust are no such thing. */
size_t clone_stem_length (const char *symbol);

/* Whether SYMBOL is of either of Rust's schemes.  */
bool is_rust_symbol (const char *symbol);

#endif

/* Strings, without libc.  Everything here may run in a signal handler.  */

#ifndef LIBMCOUNT_TEXT_H
#define LIBMCOUNT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A zero-terminated string being built in a buffer.  */
struct text
{
  char *start;
  size_t length;
  size_t capacity;
  bool overflowed;
};

#define TEXT_IN(array) text_in (array, sizeof (array))

struct text text_in (char *buffer, size_t capacity);
void text_add (struct text *text, const char *string);
void text_add_bytes (struct text *text, const char *bytes, size_t size);
void text_add_number (struct text *text, uint64_t number);

/* Add the last DIGITS hexadecimal digits of NUMBER.  */
void text_add_hex (struct text *text, uint64_t number, int digits);

void text_cut (struct text *text, size_t length);

bool same_string (const char *one, const char *other);

/* What follows PREFIX in STRING, or NULL.  */
const char *after_prefix (const char *string, const char *prefix);

/* Whether STRING, without its terminator, is among the SIZE bytes at START. */
bool bytes_contain (const void *start, size_t size, const char *string);

const char *base_name (const char *path);

/* Read digits in BASE, 10 or 16, and move *AT past them.  */
uint64_t scan_number (const char **at, unsigned base);

/* Words for a negated error number.  */
const char *error_text (long error);

#endif

/* backtrace_symbols and backtrace_symbols_fd, with the names of dladdr.h in
   libc's formats.  Where no name differs, libc's own do the work.  */

#include "libmcount/base/bytes.h"
#include "libmcount/base/kernel.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"
#include "libmcount/wrap/dladdr.h"
#include "libmcount/wrap/wrapper.h"

#include <sys/uio.h>

enum
{
  MAX_PIECES = 8,
  HEX_SIZE = sizeof "0x0123456789abcdef"
};

struct line
{
  struct iovec pieces[MAX_PIECES];
  size_t count;
  char offset[HEX_SIZE];
  char address[HEX_SIZE];
};

static void
add (struct line *line, const char *string)
{
  line->pieces[line->count++]
      = (struct iovec){ (char *)string, strlen (string) };
}

/* NUMBER in hexadecimal, or ZERO if it is 0.  */
static const char *
hex (char buffer[HEX_SIZE], uintptr_t number, const char *zero)
{
  char *at = buffer + HEX_SIZE - 1;
  if (!number)
    return zero;
  for (*at = 0; number; number /= 16)
    *--at = "0123456789abcdef"[number % 16];
  return memcpy (at - 2, "0x", 2);
}

BIND (gnu_get_libc_version, NULL, WRAP_NEVER);

/* An older backtrace_symbols_fd puts no blank before the address.  */
static bool
omits_blank (const void *caller)
{
  const char *(*version) (void)
      = wrapper_real (&wrapper_gnu_get_libc_version, caller);
  const char *minor = after_prefix (version (), "2.");
  return minor && scan_number (&minor, 10) < 40;
}

/* Return whether libc would write the line otherwise.  */
static bool
compose (struct line *line, const void *address, const void *caller,
         bool for_descriptor)
{
  struct name name;
  bool is_known = name_address (address, caller, &name) && name.info.dli_fname
                  && *name.info.dli_fname;
  line->count = 0;
  if (is_known)
    {
      const char *symbol = name.info.dli_sname;
      uintptr_t offset
          = symbol ? (uintptr_t)address - (uintptr_t)name.info.dli_saddr
                   : name.origin - name.map->l_addr;
      add (line, name.info.dli_fname);
      add (line, "(");
      if (symbol || name.map->l_addr)
        {
          add (line, symbol ? symbol : "");
          add (line, "+");
          add (line, hex (line->offset, offset, for_descriptor ? "0x0" : "0"));
        }
    }
  add (line, !is_known                                ? "["
             : for_descriptor && omits_blank (caller) ? ")["
                                                      : ") [");
  add (line, hex (line->address, (uintptr_t)address, "(nil)"));
  add (line, for_descriptor ? "]\n" : "]");
  return is_known && name.differs;
}

WRAPPER (void, backtrace_symbols_fd, void *const *addresses, int count, int fd)
{
  struct line line;
  for (int i = 0; i < count; i++)
    if (compose (&line, addresses[i], CALLER, true))
      SYSCALL (writev, fd, line.pieces, line.count);
    else
      REAL (backtrace_symbols_fd) (&addresses[i], 1, fd);
}

ALIAS (__backtrace_symbols_fd, backtrace_symbols_fd);

BIND (strdup, NULL, WRAP_NEVER);

/* The program frees the result, so it must come from whichever malloc libc
   itself calls.  */
static void *
allocate_through_libc (size_t size, const void *caller)
{
  char *(*duplicate) (const char *) = wrapper_real (&wrapper_strdup, caller);
  char *filler = pages_map (size + 1);
  if (!filler)
    return NULL;
  void *memory = duplicate (memset (filler, ' ', size));
  SYSCALL (munmap, filler, size + 1);
  return memory;
}

/* Copy what fits of LINE before END, and return the next free byte.  Another
   thread may have loaded a library since the lines were measured.  */
static char *
copy_line (const struct line *line, char *at, const char *end)
{
  for (const struct iovec *it = line->pieces; it < line->pieces + line->count;
       it++)
    if (it->iov_len <= (size_t)(end - at))
      at = (char *)memcpy (at, it->iov_base, it->iov_len) + it->iov_len;
  *at = 0;
  return at + (at < end);
}

WRAPPER (char **, backtrace_symbols, void *const *addresses, int count)
{
  struct line line;
  size_t size = 0;
  bool differs = false;
  for (int i = 0; i < count; i++)
    {
      differs |= compose (&line, addresses[i], CALLER, false);
      size += sizeof (char *) + 1;
      for (size_t piece = 0; piece < line.count; piece++)
        size += line.pieces[piece].iov_len;
    }
  char **strings = differs ? allocate_through_libc (size, CALLER) : NULL;
  if (!strings)
    return REAL (backtrace_symbols) (addresses, count);

  char *at = (char *)(strings + count);
  for (int i = 0; i < count; i++)
    {
      compose (&line, addresses[i], CALLER, false);
      strings[i] = at;
      at = copy_line (&line, at, (char *)strings + size);
    }
  return strings;
}

ALIAS (__backtrace_symbols, backtrace_symbols);

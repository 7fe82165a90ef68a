#include "gmon/settings.h"

#include <signal.h>

#define MEGABYTE (UINT64_C (1) << 20)

/* glibc keeps the first two real-time signals for itself.  */
enum
{
  FIRST_REAL_TIME = 34,
  LAST_REAL_TIME = 64
};

/* The part of a value that is still to be read.  */
struct words
{
  const char *at;
  const char *end;
};

static bool
is_blank (char c)
{
  return c == ' ' || (c >= '\t' && c <= '\r');
}

static void
skip_blanks (struct words *in)
{
  while (in->at < in->end && is_blank (*in->at))
    in->at++;
}

/* Step over KEYWORD, which is in lower case, if it comes next.  */
static bool
take (struct words *in, const char *keyword)
{
  const char *at = in->at;
  for (; *keyword; keyword++, at++)
    if (at == in->end
        || (*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at) != *keyword)
      return false;
  in->at = at;
  skip_blanks (in);
  return true;
}

static bool
is (struct words in, const char *keyword)
{
  return take (&in, keyword) && in.at == in.end;
}

/* A number too large for any setting comes out as 2^40.  */
static bool
take_number (struct words *in, uint64_t *number)
{
  const uint64_t ceiling = UINT64_C (1) << 40;
  const char *start = in->at;
  for (*number = 0; in->at < in->end && *in->at >= '0' && *in->at <= '9';
       in->at++)
    {
      *number = *number * 10 + (*in->at - '0');
      if (*number > ceiling)
        *number = ceiling;
    }
  bool found = in->at > start;
  skip_blanks (in);
  return found;
}

static const char *
copy_text (char *to, const char *text, size_t length)
{
  if (length > MAX_SETTING_LENGTH)
    return "is longer than 4095 bytes";
  for (size_t i = 0; i < length; i++)
    to[i] = text[i];
  to[length] = 0;
  return NULL;
}

static const char *
parse_out (struct settings *settings, const char *text, size_t length)
{
  for (size_t i = 0; i < length; i++)
    if (text[i] == '%')
      {
        int letter = ++i < length ? text[i] : 0;
        if (letter != 'p' && letter != 'e' && letter != 'h' && letter != 'r'
            && letter != '%')
          return "has a pattern other than %p, %e, %h, %r and %%";
      }
  return copy_text (settings->out, text, length);
}

static const char *
parse_out_prefix (struct settings *settings, const char *text, size_t length)
{
  return copy_text (settings->out_prefix, text, length);
}

static const char *
parse_libcalls (struct settings *settings, const char *text, size_t length)
{
  return copy_text (settings->libcalls, text, length);
}

static const char *
parse_count (struct settings *settings, const char *text, size_t length)
{
  return copy_text (settings->count, text, length);
}

static const char *
parse_hz (struct settings *settings, const char *text, size_t length)
{
  struct words in = { text, text + length };
  uint64_t hz;
  if (!take_number (&in, &hz) || in.at != in.end)
    return "is not a whole number from 0 to 20000";
  settings->hz = hz > MAX_HZ ? MAX_HZ : hz;
  return hz > MAX_HZ ? "is past the maximum of 20000" : NULL;
}

static const char *
parse_clock (struct settings *settings, const char *text, size_t length)
{
  struct words in = { text, text + length };
  if (!is (in, "cpu") && !is (in, "wall"))
    return "is neither cpu nor wall";
  settings->clock = is (in, "wall") ? GMON_CLOCK_WALL : GMON_CLOCK_CPU;
  return NULL;
}

static const char *
parse_source (struct settings *settings, const char *text, size_t length)
{
  struct words in = { text, text + length };
  if (is (in, "auto"))
    settings->source = SOURCE_AUTO;
  else if (is (in, "timer"))
    settings->source = SOURCE_TIMER;
  else if (is (in, "outside"))
    settings->source = SOURCE_OUTSIDE;
  else
    return "is neither auto nor timer nor outside";
  return NULL;
}

static const char *
read_switch (bool *on, const char *text, size_t length)
{
  struct words in = { text, text + length };
  if (is (in, "1") || is (in, "yes") || is (in, "true") || is (in, "on"))
    *on = true;
  else if (is (in, "0") || is (in, "no") || is (in, "false") || is (in, "off"))
    *on = false;
  else
    return "is neither 0 nor 1";
  return NULL;
}

static const char *
parse_paused (struct settings *settings, const char *text, size_t length)
{
  return read_switch (&settings->paused, text, length);
}

static const char *
parse_kernel (struct settings *settings, const char *text, size_t length)
{
  return read_switch (&settings->kernel, text, length);
}

static const char *
parse_python (struct settings *settings, const char *text, size_t length)
{
  return read_switch (&settings->python, text, length);
}

/* A size from LEAST bytes to 32G, or 0.  */
static uint64_t
read_size (const char *text, size_t length, uint64_t least)
{
  struct words in = { text, text + length };
  uint64_t size;
  bool has_number = take_number (&in, &size);
  if (take (&in, "k"))
    size <<= 10;
  else if (take (&in, "m"))
    size <<= 20;
  else if (take (&in, "g"))
    size = size > MEGABYTE ? UINT64_MAX : size << 30;
  bool fits = size >= least && size <= 32768 * MEGABYTE;
  return has_number && in.at == in.end && fits ? size : 0;
}

static const char *
parse_max_size (struct settings *settings, const char *text, size_t length)
{
  uint64_t size = read_size (text, length, MEGABYTE / 16);
  if (!size)
    return "is not a size from 64K to 32G";
  settings->max_size = size;
  return NULL;
}

static const char *
parse_timeline (struct settings *settings, const char *text, size_t length)
{
  bool on;
  uint64_t size = read_size (text, length, MEGABYTE / 256);
  if (size)
    settings->timeline = size;
  else if (!read_switch (&on, text, length))
    settings->timeline = on ? 16 * MEGABYTE : 0;
  else
    return "is neither 0 nor 1 nor a size from 4K to 32G";
  return NULL;
}

/* The signal OFFSET away from BASE, if IN holds nothing or SIGN and OFFSET;
   otherwise 0.  */
static int
real_time_signal (struct words in, int base, const char *sign)
{
  uint64_t offset = 0;
  if ((take (&in, sign) && !take_number (&in, &offset)) || in.at != in.end
      || offset > LAST_REAL_TIME - FIRST_REAL_TIME)
    return 0;
  return *sign == '+' ? base + (int)offset : base - (int)offset;
}

/* The number of the signal that IN names, or 0.  */
static int
signal_number (struct words in)
{
  static const struct
  {
    char name[7];
    unsigned char number;
  } names[] = {
    { "hup", SIGHUP },       { "int", SIGINT },   { "quit", SIGQUIT },
    { "ill", SIGILL },       { "trap", SIGTRAP }, { "abrt", SIGABRT },
    { "bus", SIGBUS },       { "fpe", SIGFPE },   { "kill", SIGKILL },
    { "usr1", SIGUSR1 },     { "segv", SIGSEGV }, { "usr2", SIGUSR2 },
    { "pipe", SIGPIPE },     { "alrm", SIGALRM }, { "term", SIGTERM },
    { "chld", SIGCHLD },     { "cont", SIGCONT }, { "stop", SIGSTOP },
    { "tstp", SIGTSTP },     { "ttin", SIGTTIN }, { "ttou", SIGTTOU },
    { "urg", SIGURG },       { "xcpu", SIGXCPU }, { "xfsz", SIGXFSZ },
    { "vtalrm", SIGVTALRM }, { "prof", SIGPROF }, { "winch", SIGWINCH },
    { "io", SIGIO },         { "poll", SIGPOLL }, { "pwr", SIGPWR },
    { "sys", SIGSYS },
#ifdef SIGSTKFLT
    { "stkflt", SIGSTKFLT },
#endif
  };
  uint64_t number;
  if (take_number (&in, &number))
    return in.at == in.end && number <= LAST_REAL_TIME ? (int)number : 0;
  take (&in, "sig");
  if (take (&in, "rtmin"))
    return real_time_signal (in, FIRST_REAL_TIME, "+");
  if (take (&in, "rtmax"))
    return real_time_signal (in, LAST_REAL_TIME, "-");
  for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
    if (is (in, names[i].name))
      return names[i].number;
  return 0;
}

static const char *
parse_signal (struct settings *settings, const char *text, size_t length)
{
  int number = signal_number ((struct words){ text, text + length });
  switch (number)
    {
    case 0:
      return "names no signal";
    case SIGKILL:
    case SIGSTOP:
      return "cannot be caught";
    case SIGURG:
      return "is the signal that takes the samples";
    case SIGABRT:
    case SIGBUS:
    case SIGCHLD:
    case SIGFPE:
    case SIGILL:
    case SIGSEGV:
    case SIGSYS:
    case SIGTRAP:
    case FIRST_REAL_TIME - 2:
    case FIRST_REAL_TIME - 1:
      return "is a signal that the program cannot do without";
    default:
      settings->signal = number;
      return NULL;
    }
}

const struct setting setting_table[] = {
  { "GMON_OUT", "out", "PATH",
    "where to write; %p pid, %e program, %h host, %r rank", parse_out },
  { "GMON_OUT_PREFIX", "out-prefix", "PREFIX", "write to PREFIX.PID",
    parse_out_prefix },
  { "GMON_HZ", "hz", "RATE",
    "samples a second in each thread (1000); 0 only counts", parse_hz },
  { "GMON_CLOCK", "clock", "cpu|wall", "wall shows blocked time too",
    parse_clock },
  { "GMON_SOURCE", "source", "auto|timer|outside",
    "timer does without perf events, outside without the module",
    parse_source },
  { "GMON_SIGNAL", "signal", "SIGNAL", "a signal that toggles recording",
    parse_signal },
  { "GMON_PAUSED", "paused", NULL, "start with recording off", parse_paused },
  { "GMON_LIBCALLS", "libcalls", "GLOB[,GLOB]",
    "count calls into these libraries", parse_libcalls },
  { "GMON_COUNT", "count", "GLOB[,GLOB]",
    "count every call in these objects, as they are built", parse_count },
  { "GMON_KERNEL", "kernel", NULL, "add the kernel's frames", parse_kernel },
  { "GMON_PYTHON", "python", NULL, "add Python's frames", parse_python },
  { "GMON_TIMELINE", "timeline", "[SIZE]",
    "keep when each sample was taken, in SIZE (16M)", parse_timeline },
  { "GMON_MAX_SIZE", "max-size", "SIZE", "the most that a file grows (256M)",
    parse_max_size },
  { NULL, NULL, NULL, NULL, NULL }
};

void
settings_init (struct settings *settings)
{
  settings->out[0] = settings->out_prefix[0] = settings->libcalls[0] = 0;
  settings->count[0] = 0;
  settings->hz = 1000;
  settings->clock = GMON_CLOCK_CPU;
  settings->source = SOURCE_AUTO;
  settings->signal = 0;
  settings->paused = settings->kernel = settings->python = false;
  settings->max_size = 256 * MEGABYTE;
  settings->timeline = 0;
}

const char *
setting_apply (const struct setting *setting, const char *value,
               struct settings *settings)
{
  struct words in = { value, value };
  while (*in.end)
    in.end++;
  skip_blanks (&in);
  while (in.end > in.at && is_blank (in.end[-1]))
    in.end--;
  if (in.at == in.end)
    return NULL;
  return setting->parse (settings, in.at, (size_t)(in.end - in.at));
}

/* The GMON_* settings.  One table feeds the runtime and the launcher's
   options, so nothing here uses libc.  */

#ifndef GMON_SETTINGS_H
#define GMON_SETTINGS_H

#include "gmon/format.h"

#include <stdbool.h>
#include <stddef.h>

/* Set by a run's first process, for its descendants.  */
#define RUN_VARIABLE "GMON_RUN"

/* Set by the launcher: the folder in which builds are kept.  */
#define KEEP_VARIABLE "GMON_KEEP"

#define MODULE_NAME "libgmonaudit.so"

/* ld.so skips a longer entry of LD_AUDIT without a word.  */
#define LONGEST_AUDITOR 254

enum
{
  MAX_HZ = 20000,
  MAX_SETTING_LENGTH = 4095
};

enum source_choice
{
  SOURCE_AUTO,
  SOURCE_TIMER,
  SOURCE_OUTSIDE /* Only the launcher can do this.  */
};

struct settings
{
  char out[MAX_SETTING_LENGTH + 1];
  char out_prefix[MAX_SETTING_LENGTH + 1];
  char libcalls[MAX_SETTING_LENGTH + 1];
  char count[MAX_SETTING_LENGTH + 1];
  uint32_t hz;
  enum gmon_clock clock;
  enum source_choice source;
  int signal;
  bool paused;
  bool kernel;
  bool python;
  uint64_t max_size;
  uint64_t timeline; /* The size of its ring, or 0.  */
};

struct setting
{
  const char *variable;
  const char *option; /* The launcher's, without dashes.  */
  /* For --help.  An option that has none, or one in brackets that is left out,
     sets "1".  */
  const char *argument;
  const char *help;
  const char *(*parse) (struct settings *, const char *text, size_t length);
};

/* Ends with a row of nulls.  */
extern const struct setting setting_table[];

void settings_init (struct settings *settings);

/* Apply VALUE.  Return NULL, or what is wrong with it, as words that follow
   "VARIABLE=VALUE ".  SETTINGS is then still usable.  */
const char *setting_apply (const struct setting *setting, const char *value,
                           struct settings *settings);

#endif

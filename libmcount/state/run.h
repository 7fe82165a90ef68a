/* What this process knows about the run that it is part of.  */

#ifndef LIBMCOUNT_STATE_RUN_H
#define LIBMCOUNT_STATE_RUN_H

#include "gmon/settings.h"

struct run
{
  uint64_t id;
  bool is_first;
  bool has_reached_main;
  bool lacks_mark;     /* The environment had no RUN_VARIABLE at exec.  */
  char ***environment; /* libc's variable, once that is relocated.  */
  bool has_complained; /* An ancestor has said that it cannot write.  */
  int32_t rank;
  const char *folder; /* Where the run began, with a slash at its end.  */
  const char *program;
  const char *host;
  const char *command; /* Its words, each zero-terminated.  */
  size_t command_size;
  uint32_t word_count;
  struct settings settings;
};

extern struct run run;

/* This comes before run_init, since the settings decide how the libraries
   that are loaded before libc are treated.  */
void run_read_settings (void);

/* Apply SETTING from the environment; return NULL or what is wrong.  */
const char *run_apply_setting (const struct setting *setting);

/* Read the rest of the environment; false if there is no memory.  */
bool run_init (void);

#endif

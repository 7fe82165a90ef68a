/* What this process knows about the run that it is part of.  */

#ifndef LIBMCOUNT_STATE_RUN_H
#define LIBMCOUNT_STATE_RUN_H

#include "gmon/settings.h"

/* Descendants learn of the run from RUN_VARIABLE, "the mark".  Its value is
   ID:FORBIDDEN:LENGTH:PATHS, with "!" for the first colon once a process has
   complained.  FORBIDDEN is what gate_describe gives.
   The first LENGTH bytes of PATHS are the folder, and the rest is the first
   profile.  */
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
  const char *first_profile; /* The path of the first process's, or NULL.  */
  const char *program;
  const char *host;
  const char *command; /* Its words, each zero-terminated.  */
  const char *title;   /* Where the kernel put those, and ps reads them.  */
  size_t command_size;

  uint32_t word_count;
  struct settings settings;
};

extern struct run run;

/* Read the mark and the settings.  This comes before any system call, and
   before the first library is loaded.  */
void run_read_settings (void);

/* Apply SETTING from the environment; return NULL or what is wrong.  */
const char *run_apply_setting (const struct setting *setting);

/* Read the rest of the environment; false if there is no memory.  */
bool run_init (void);

#endif

/* What this process knows about the run that it is part of.  */

#ifndef LIBMCOUNT_LIFE_RUN_H
#define LIBMCOUNT_LIFE_RUN_H

#include "gmon/settings.h"

struct run
{
  uint64_t id;
  bool is_first;
  bool has_reached_main;
  bool lacks_mark;     /* It began here, or before a fork that led here.  */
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

/* Libraries may be loaded before the rest is needed.  */
void run_read_settings (void);

/* Read the rest of the environment; false if there is no memory.  */
bool run_init (void);

/* Note what is wrong with the settings, and say it once in a run.  */
void run_report_settings (void);

/* A mark in the environment tells descendants of the run.  It is put there for
   main, but a constructor may start a program before that.  */
void run_mark_environment (void);

/* ENVIRONMENT; or, before main, a copy with the mark.  */
char *const *run_marked (char *const *environment);

#endif

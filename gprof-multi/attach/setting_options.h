/* The settings as options of a command.  GMON_OUT is also -o.  */

#ifndef GPROF_MULTI_ATTACH_SETTING_OPTIONS_H
#define GPROF_MULTI_ATTACH_SETTING_OPTIONS_H

#include "gmon/settings.h"

#include <getopt.h>
#include <stdio.h>

/* A new table for getopt_long: the settings, and then OWN, whose values are
   below 1000.  */
struct option *options_with_settings (const struct option *own);

/* The setting for which getopt_long returned OPTION, or NULL.  */
const struct setting *setting_for_option (int option);

void print_setting_help (FILE *out, const struct setting *setting);

#endif

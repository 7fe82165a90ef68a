libreporter_a_SOURCES += \
  gprof-multi/cli/arguments.c \
  gprof-multi/cli/arguments.h \
  gprof-multi/cli/command_line.c \
  gprof-multi/cli/command_line.h \
  gprof-multi/cli/commands.c \
  gprof-multi/cli/commands.h \
  gprof-multi/cli/compare.c \
  gprof-multi/cli/compare.h \
  gprof-multi/cli/gprof_options.c \
  gprof-multi/cli/gprof_options.h \
  gprof-multi/cli/options.c \
  gprof-multi/cli/options.h \
  gprof-multi/cli/prepare.c \
  gprof-multi/cli/prepare.h \
  gprof-multi/cli/report.c \
  gprof-multi/cli/report.h \
  gprof-multi/cli/top.c \
  gprof-multi/cli/top.h \
  gprof-multi/cli/top_target.c \
  gprof-multi/cli/top_target.h

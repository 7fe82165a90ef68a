libreporter_a_SOURCES += \
  gprof-multi/support/command.c \
  gprof-multi/support/command.h \
  gprof-multi/support/duration.c \
  gprof-multi/support/duration.h \
  gprof-multi/support/escape.c \
  gprof-multi/support/escape.h \
  gprof-multi/support/json.c \
  gprof-multi/support/json.h \
  gprof-multi/support/lines.c \
  gprof-multi/support/lines.h \
  gprof-multi/support/map.c \
  gprof-multi/support/map.h \
  gprof-multi/support/memory.c \
  gprof-multi/support/memory.h \
  gprof-multi/support/message.c \
  gprof-multi/support/message.h \
  gprof-multi/support/output.c \
  gprof-multi/support/output.h \
  gprof-multi/support/path.c \
  gprof-multi/support/path.h \
  gprof-multi/support/prefix.h \
  gprof-multi/support/printable.c \
  gprof-multi/support/printable.h \
  gprof-multi/support/progress.c \
  gprof-multi/support/progress.h \
  gprof-multi/support/sort.c \
  gprof-multi/support/sort.h

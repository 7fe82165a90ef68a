libreporter_a_SOURCES += \
  gprof-multi/load/calls.c \
  gprof-multi/load/calls.h \
  gprof-multi/load/census.c \
  gprof-multi/load/census.h \
  gprof-multi/load/classic.h \
  gprof-multi/load/classic_attribute.c \
  gprof-multi/load/classic_check.c \
  gprof-multi/load/classic_load.c \
  gprof-multi/load/classic_save.c \
  gprof-multi/load/extended.c \
  gprof-multi/load/extended.h \
  gprof-multi/load/inputs.c \
  gprof-multi/load/inputs.h \
  gprof-multi/load/places.c \
  gprof-multi/load/places.h \
  gprof-multi/load/request.h \
  gprof-multi/load/samples.c \
  gprof-multi/load/samples.h \
  gprof-multi/load/section.c \
  gprof-multi/load/section.h \
  gprof-multi/load/sum.c \
  gprof-multi/load/sum.h \
  gprof-multi/load/unused.c \
  gprof-multi/load/unused.h

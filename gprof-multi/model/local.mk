libreporter_a_SOURCES += \
  gprof-multi/model/globs.c \
  gprof-multi/model/globs.h \
  gprof-multi/model/labels.c \
  gprof-multi/model/labels.h \
  gprof-multi/model/naming.c \
  gprof-multi/model/naming.h \
  gprof-multi/model/near_names.c \
  gprof-multi/model/near_names.h \
  gprof-multi/model/profile.c \
  gprof-multi/model/profile.h \
  gprof-multi/model/run.h

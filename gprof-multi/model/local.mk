libreporter_a_SOURCES += \
  gprof-multi/model/labels.c \
  gprof-multi/model/profile.c \
  gprof-multi/model/profile.h

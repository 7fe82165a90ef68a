libreporter_a_SOURCES += \
  gprof-multi/run/executable.c \
  gprof-multi/run/executable.h \
  gprof-multi/run/module.c \
  gprof-multi/run/module.h \
  gprof-multi/run/obstacle.c \
  gprof-multi/run/obstacle.h \
  gprof-multi/run/run.c \
  gprof-multi/run/run.h \
  gprof-multi/run/static_tls.c \
  gprof-multi/run/static_tls.h \
  gprof-multi/run/summary.c \
  gprof-multi/run/summary.h

# The launcher finds the module by the way from the one to the other.
AM_CPPFLAGS += -DBINDIR='"$(bindir)"' -DLIBDIR='"$(libdir)"'
gprof-multi/run/module.$(OBJEXT): Makefile

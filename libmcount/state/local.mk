runtime_sources += \
  libmcount/state/arc_cache.c \
  libmcount/state/arc_cache.h \
  libmcount/state/gate.c \
  libmcount/state/gate.h \
  libmcount/state/job.c \
  libmcount/state/job.h \
  libmcount/state/process.c \
  libmcount/state/process.h \
  libmcount/state/run.c \
  libmcount/state/run.h \
  libmcount/state/thread.c \
  libmcount/state/thread.h

runtime_sources += \
  libmcount/life/environment.c \
  libmcount/life/environment.h \
  libmcount/life/process.c \
  libmcount/life/process.h \
  libmcount/life/threads.c \
  libmcount/life/threads.h \
  libmcount/state/run.h

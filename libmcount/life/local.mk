runtime_sources += \
  libmcount/life/process.c \
  libmcount/life/process.h \
  libmcount/life/run.c \
  libmcount/life/run.h \
  libmcount/life/threads.c \
  libmcount/life/threads.h

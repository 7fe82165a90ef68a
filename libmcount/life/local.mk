runtime_sources += \
  libmcount/life/classic.c \
  libmcount/life/classic.h \
  libmcount/life/environment.c \
  libmcount/life/environment.h \
  libmcount/life/process.c \
  libmcount/life/process.h \
  libmcount/life/profile.c \
  libmcount/life/profile.h \
  libmcount/life/room.c \
  libmcount/life/room.h \
  libmcount/life/sandbox.c \
  libmcount/life/sandbox.h \
  libmcount/life/threads.c \
  libmcount/life/threads.h \
  libmcount/state/run.h

# The recorder in gprof-multi/attach uses these too.
jit_sources = \
  libmcount/runtimes/jit.c \
  libmcount/runtimes/jit.h \
  libmcount/runtimes/jit_file.c \
  libmcount/runtimes/jit_file.h \
  libmcount/runtimes/jit_log.c \
  libmcount/runtimes/jit_log.h \
  libmcount/runtimes/mappings.c \
  libmcount/runtimes/mappings.h

runtime_sources += \
  $(jit_sources) \
  libmcount/runtimes/go_exit.c \
  libmcount/runtimes/go_exit.h \
  libmcount/runtimes/interpreter.c \
  libmcount/runtimes/interpreter.h \
  libmcount/runtimes/python.c \
  libmcount/runtimes/python.h \
  libmcount/runtimes/python_code.c \
  libmcount/runtimes/python_code.h \
  libmcount/runtimes/python_layout.c \
  libmcount/runtimes/python_layout.h \
  libmcount/runtimes/remapped.c \
  libmcount/runtimes/remapped.h \
  libmcount/runtimes/runtimes.c \
  libmcount/runtimes/runtimes.h

runtime_sources += \
  libmcount/wrap/actions.c \
  libmcount/wrap/actions.h \
  libmcount/wrap/backtrace.c \
  libmcount/wrap/children.c \
  libmcount/wrap/dladdr.c \
  libmcount/wrap/dladdr.h \
  libmcount/wrap/exec.c \
  libmcount/wrap/exec.h \
  libmcount/wrap/hooks.c \
  libmcount/wrap/libgcc.c \
  libmcount/wrap/masks.c \
  libmcount/wrap/notify.c \
  libmcount/wrap/privileges.c \
  libmcount/wrap/processes.c \
  libmcount/wrap/retry.h \
  libmcount/wrap/rings.c \
  libmcount/wrap/rings.h \
  libmcount/wrap/sleeps.c \
  libmcount/wrap/threads.c \
  libmcount/wrap/transfers.c \
  libmcount/wrap/waits.c \
  libmcount/wrap/wrapper.c \
  libmcount/wrap/wrapper.h

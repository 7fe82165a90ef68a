runtime_sources += \
  libmcount/sample/accounts.c \
  libmcount/sample/accounts.h \
  libmcount/sample/credit.c \
  libmcount/sample/credit.h \
  libmcount/sample/handler.c \
  libmcount/sample/handler.h \
  libmcount/sample/kernel.c \
  libmcount/sample/kernel.h \
  libmcount/sample/ledger.h \
  libmcount/sample/observer.c \
  libmcount/sample/observer.h \
  libmcount/sample/perf.c \
  libmcount/sample/perf.h \
  libmcount/sample/proc.c \
  libmcount/sample/proc.h \
  libmcount/sample/sampler.c \
  libmcount/sample/sampler.h \
  libmcount/sample/seams.c \
  libmcount/sample/seams.h \
  libmcount/sample/sources.c \
  libmcount/sample/sources.h \
  libmcount/sample/ticks.c \
  libmcount/sample/ticks.h \
  libmcount/sample/watch.c \
  libmcount/sample/watch.h

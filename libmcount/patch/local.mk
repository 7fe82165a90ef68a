runtime_sources += \
  libmcount/patch/detours.h \
  libmcount/patch/patch.h

if X86_64
runtime_sources += \
  libmcount/patch/x86_64/code.h \
  libmcount/patch/x86_64/counters.c \
  libmcount/patch/x86_64/counters.h \
  libmcount/patch/x86_64/detours.c \
  libmcount/patch/x86_64/emit.c \
  libmcount/patch/x86_64/emit.h \
  libmcount/patch/x86_64/hooks.S \
  libmcount/patch/x86_64/hooks.h \
  libmcount/patch/x86_64/patch.c \
  libmcount/patch/x86_64/patches.c \
  libmcount/patch/x86_64/patches.h \
  libmcount/patch/x86_64/plan.c \
  libmcount/patch/x86_64/plan.h \
  libmcount/patch/x86_64/records.c \
  libmcount/patch/x86_64/records.h \
  libmcount/patch/x86_64/references.c \
  libmcount/patch/x86_64/references.h \
  libmcount/patch/x86_64/scan.c \
  libmcount/patch/x86_64/scan.h \
  libmcount/patch/x86_64/search.c \
  libmcount/patch/x86_64/search.h \
  libmcount/patch/x86_64/skim.c \
  libmcount/patch/x86_64/skim.h \
  libmcount/patch/x86_64/system_calls.c \
  libmcount/patch/x86_64/system_calls.h
endif

if AARCH64
runtime_sources += libmcount/patch/aarch64/patch.c
endif

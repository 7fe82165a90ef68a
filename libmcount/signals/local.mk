runtime_sources += \
  libmcount/signals/actions.c \
  libmcount/signals/actions.h \
  libmcount/signals/entry.h \
  libmcount/signals/handlers.c \
  libmcount/signals/handlers.h \
  libmcount/signals/kernel-action.h \
  libmcount/signals/masks.c \
  libmcount/signals/masks.h \
  libmcount/signals/resume.c \
  libmcount/signals/resume.h \
  libmcount/signals/stack.c \
  libmcount/signals/stack.h \
  libmcount/signals/yield.c \
  libmcount/signals/yield.h

if X86_64
runtime_sources += \
  libmcount/signals/x86_64/entry.S \
  libmcount/signals/x86_64/interrupted.h
endif

if AARCH64
runtime_sources += \
  libmcount/signals/aarch64/entry.S \
  libmcount/signals/aarch64/interrupted.h
endif

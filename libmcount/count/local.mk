runtime_sources += \
  libmcount/count/arcs.c \
  libmcount/count/arcs.h \
  libmcount/count/chosen_objects.c \
  libmcount/count/chosen_objects.h \
  libmcount/count/stub_code.h \
  libmcount/count/stub_slot.c \
  libmcount/count/stub_slot.h \
  libmcount/count/stubs.c \
  libmcount/count/stubs.h

if X86_64
runtime_sources += \
  libmcount/count/x86_64/hooks.S \
  libmcount/count/x86_64/probe.h \
  libmcount/count/x86_64/stub_code.c \
  libmcount/count/x86_64/stubs.S
endif

if AARCH64
runtime_sources += \
  libmcount/count/aarch64/hooks.S \
  libmcount/count/aarch64/stub_code.c
endif

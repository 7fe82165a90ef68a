runtime_sources += \
  libmcount/base/aside.c \
  libmcount/base/aside.h \
  libmcount/base/bpf.c \
  libmcount/base/bpf.h \
  libmcount/base/bytes.c \
  libmcount/base/bytes.h \
  libmcount/base/calls.h \
  libmcount/base/clock.h \
  libmcount/base/glob.c \
  libmcount/base/glob.h \
  libmcount/base/kernel.h \
  libmcount/base/lock.c \
  libmcount/base/lock.h \
  libmcount/base/own_memory.c \
  libmcount/base/own_memory.h \
  libmcount/base/pages.c \
  libmcount/base/pages.h \
  libmcount/base/perf_ring.h \
  libmcount/base/startup.c \
  libmcount/base/startup.h \
  libmcount/base/text.c \
  libmcount/base/text.h

if X86_64
runtime_sources += \
  libmcount/base/x86_64/asm.h \
  libmcount/base/x86_64/calls.S \
  libmcount/base/x86_64/machine.h \
  libmcount/base/x86_64/perf_registers.h \
  libmcount/base/x86_64/syscall.h
endif

if AARCH64
runtime_sources += \
  libmcount/base/aarch64/asm.h \
  libmcount/base/aarch64/calls.S \
  libmcount/base/aarch64/machine.h \
  libmcount/base/aarch64/perf_registers.h \
  libmcount/base/aarch64/syscall.h
endif

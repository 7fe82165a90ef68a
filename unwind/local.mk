# The reporter takes the bounds of stripped functions from the same records.
libreporter_a_SOURCES += unwind/eh_frame.c unwind/eh_frame.h

runtime_sources += \
  unwind/code.c \
  unwind/code.h \
  unwind/decode.h \
  unwind/effects.c \
  unwind/effects.h \
  unwind/eh_frame.c \
  unwind/eh_frame.h \
  unwind/expression.c \
  unwind/expression.h \
  unwind/memory.c \
  unwind/memory.h \
  unwind/registers.h \
  unwind/row.c \
  unwind/row.h \
  unwind/rules.c \
  unwind/rules.h \
  unwind/search_table.c \
  unwind/search_table.h \
  unwind/unwind.c \
  unwind/unwind.h

if X86_64
runtime_sources += \
  unwind/x86_64/decode.c \
  unwind/x86_64/frames.h
endif

if AARCH64
runtime_sources += \
  unwind/aarch64/decode.c \
  unwind/aarch64/frames.h
endif

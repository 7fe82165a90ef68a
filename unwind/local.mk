unwind_sources = \
  unwind/code.c \
  unwind/code.h \
  unwind/decode.h \
  unwind/effects.c \
  unwind/effects.h \
  unwind/expression.c \
  unwind/expression.h \
  unwind/file_tables.c \
  unwind/file_tables.h \
  unwind/go_rows.c \
  unwind/go_rows.h \
  unwind/memory.h \
  unwind/registers.h \
  unwind/row.c \
  unwind/row.h \
  unwind/rules.c \
  unwind/rules.h \
  unwind/search_table.c \
  unwind/search_table.h \
  unwind/space.h \
  unwind/walk.c \
  unwind/walk.h

if X86_64
unwind_sources += unwind/abi/x86_64/frames.h unwind/x86_64/decode.c
endif

if AARCH64
unwind_sources += unwind/abi/aarch64/frames.h unwind/aarch64/decode.c
endif

# These serve the reporter on any CPU.
unwind_portable_sources = \
  unwind/aarch64.h \
  unwind/eh_frame.c \
  unwind/eh_frame.h \
  unwind/go_table.c \
  unwind/go_table.h \
  unwind/sections.c \
  unwind/sections.h \
  unwind/x86.c \
  unwind/x86.h

runtime_sources += $(unwind_sources) $(unwind_portable_sources)
libreporter_a_SOURCES += $(unwind_portable_sources)
if RUNTIME
libreporter_a_SOURCES += $(unwind_sources)
endif

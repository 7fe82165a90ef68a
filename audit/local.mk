runtime_sources += \
  audit/audit.c \
  audit/bind.c \
  audit/bind.h \
  audit/libcalls/exports.c \
  audit/libcalls/exports.h \
  audit/libcalls/libcalls.c \
  audit/libcalls/libcalls.h \
  libmcount/objects/dynamic.h \
  libmcount/wrap/dladdr.h

EXTRA_DIST += audit/exports.map

runtime_cflags =
if AARCH64
# The out-of-line atomics are in libgcc, and call libc.
runtime_cflags += -mno-outline-atomics
endif

# The module has no libc: a second one, in the audit namespace, would clash
# with the program's.  It is built as a program, which spares us Libtool.
if RUNTIME
execmoduledir = $(libdir)
execmodule_PROGRAMS = libgmonaudit.so
libgmonaudit_so_SOURCES = $(runtime_sources)
libgmonaudit_so_CFLAGS = $(AM_CFLAGS) -fPIC -ffreestanding \
  -fvisibility=hidden -ftls-model=initial-exec -mgeneral-regs-only \
  -fasynchronous-unwind-tables -fno-strict-aliasing $(runtime_cflags)
libgmonaudit_so_LDFLAGS = -shared -nostdlib -Wl,-z,defs -Wl,-z,now \
  -Wl,-soname,libgmonaudit.so -Wl,--version-script=$(srcdir)/audit/exports.map
EXTRA_libgmonaudit_so_DEPENDENCIES = audit/exports.map

# Whatever CFLAGS say, nothing may be added that calls into a library.
$(libgmonaudit_so_OBJECTS): override CFLAGS += $(no_library_cflags)
no_library_cflags = -fno-stack-protector -fno-sanitize=all -fno-lto \
  -U_FORTIFY_SOURCE
endif

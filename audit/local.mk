runtime_sources += \
  audit/audit.c \
  audit/bind.c \
  audit/bind.h \
  audit/libcalls/exports.c \
  audit/libcalls/exports.h \
  audit/libcalls/libcalls.c \
  audit/libcalls/libcalls.h \
  audit/old_loader.c \
  audit/old_loader.h \
  audit/restart.c \
  audit/restart.h \
  audit/tls.c \
  audit/tls.h \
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
libgmonaudit_so_CFLAGS = $(AM_CFLAGS)
libgmonaudit_so_LDFLAGS = -shared -nostdlib -Wl,-z,defs \
  -Wl,-soname,libgmonaudit.so -Wl,--version-script=$(srcdir)/audit/exports.map
EXTRA_libgmonaudit_so_DEPENDENCIES = audit/exports.map

# These come after the user's flags, which must not undo them: the hooks save
# no vector registers, and nothing may call into a library or into a hook.
runtime_cflags += -fPIC -fplt -fsemantic-interposition -ffreestanding -fvisibility=hidden \
  -ftls-model=initial-exec -mgeneral-regs-only -fasynchronous-unwind-tables \
  -fno-strict-aliasing -fno-stack-protector -fno-sanitize=all -fno-lto \
  -U_FORTIFY_SOURCE
unfit_flags = -p -pg --coverage -fprofile-arcs -fprofile-generate% \
  -finstrument-functions% -mfpmath=% -Wl,-Bsymbolic%
module_file = libgmonaudit.so$(EXEEXT)
$(module_file) $(libgmonaudit_so_OBJECTS): override CFLAGS := \
  $(filter-out $(unfit_flags),$(CFLAGS)) $(runtime_cflags)

# audit/old_loader.c needs a PLT entry that is bound lazily.
$(module_file): override LDFLAGS := \
  $(filter-out $(unfit_flags),$(LDFLAGS)) -Wl,-z,lazy
endif

# One non-recursive build.  Each folder's local.mk adds to the lists below.

AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(top_srcdir)
AM_CFLAGS = -std=gnu11 $(WARN_CFLAGS)
ARFLAGS = cr

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = .clang-format .clang-tidy .flake8 ChangeLog README.md
check_PROGRAMS =

# All of the reporter but main, so that tests and fuzzers can link it too.
noinst_LIBRARIES = libreporter.a
libreporter_a_SOURCES =

# What goes into the audit module.
runtime_sources =

# Folders that are distributed whole, so that their files need no list.
distributed_folders =

# These are the layers, lowest first: a folder uses only those before it.
include gmon/local.mk
include unwind/local.mk
include libmcount/local.mk
include audit/local.mk
include gprof-multi/local.mk
include tests/local.mk
include bench/local.mk
include docs/local.mk
include man/local.mk
include data/local.mk
include scripts/local.mk

dist-hook:
	tar -c -f - -C $(srcdir) --exclude=__pycache__ --exclude='.*_cache' \
	  --exclude=node_modules --exclude=.deps --exclude=.dirstamp \
	  --exclude='*.o' --exclude='*~' $(distributed_folders) \
	| tar -x -f - -C $(distdir)

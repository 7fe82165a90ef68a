distributed_folders += tests

# For example: make check PYTEST_FLAGS='-k fork'
check-local:
	@python=`$(SHELL) $(srcdir)/scripts/find-pytest` \
	&& BUILD_DIR="$$PWD" RUNTIME_CPU=$(runtime_cpu) \
	   "$$python" -B -m pytest $(srcdir)/tests $(PYTEST_FLAGS)

check_PROGRAMS += tests/ask-object
tests_ask_object_SOURCES = tests/reporter/ask_object.c
tests_ask_object_LDADD = libreporter.a $(REPORTER_LIBS)

AM_DISTCHECK_CONFIGURE_FLAGS = PYTEST_FLAGS='-m smoke'

# All that the reporter's tests run; a build with sanitizers can make no more.
.PHONY: test-programs
test-programs: $(bin_PROGRAMS) $(check_PROGRAMS)

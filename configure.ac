AC_INIT([gprof-multi], [1.1])
AC_CONFIG_SRCDIR([gmon/format.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AC_PROG_CC
AM_PROG_AS
AM_PROG_AR
AC_PROG_RANLIB

dnl The reporter loads the demangler and the decompressors when it needs them.
gm_saved_LIBS=$LIBS
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SUBST([REPORTER_LIBS], ["$LIBS -lm"])
LIBS=$gm_saved_LIBS

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARN_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes"
AS_IF([test "x$enable_werror" = xyes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
AC_SUBST([WARN_CFLAGS])

AS_CASE([$host],
  [x86_64-*-linux-gnu], [runtime_cpu=x86_64],
  [aarch64-*-linux-gnu], [runtime_cpu=aarch64],
  [runtime_cpu=
   AC_MSG_WARN([the runtime needs x86-64 or aarch64 Linux with glibc;
on $host only the reporter is built])])
AC_SUBST([runtime_cpu])
AM_CONDITIONAL([RUNTIME], [test -n "$runtime_cpu"])
AM_CONDITIONAL([X86_64], [test "x$runtime_cpu" = xx86_64])
AM_CONDITIONAL([AARCH64], [test "x$runtime_cpu" = xaarch64])

AC_ARG_VAR([PYTEST_FLAGS], [options with which "make check" runs pytest])

AC_CONFIG_FILES([Makefile data/gprof-multi.pc])
AC_OUTPUT

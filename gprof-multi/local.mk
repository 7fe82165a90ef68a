bin_PROGRAMS = gprof-multi/gprof-multi
gprof_multi_gprof_multi_SOURCES = gprof-multi/cli/main.c
gprof_multi_gprof_multi_LDADD = libreporter.a $(REPORTER_LIBS)

# The folders are layers, lowest first.
include gprof-multi/support/local.mk
include gprof-multi/object/local.mk
include gprof-multi/model/local.mk
include gprof-multi/load/local.mk
include gprof-multi/analysis/local.mk
include gprof-multi/gprof/local.mk
include gprof-multi/report/local.mk
include gprof-multi/report/html/local.mk
include gprof-multi/attach/local.mk
include gprof-multi/run/local.mk
include gprof-multi/cli/local.mk

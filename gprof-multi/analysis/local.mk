libreporter_a_SOURCES += \
  gprof-multi/analysis/commands.c \
  gprof-multi/analysis/commands.h \
  gprof-multi/analysis/diff.c \
  gprof-multi/analysis/diff.h \
  gprof-multi/analysis/lines.c \
  gprof-multi/analysis/lines.h \
  gprof-multi/analysis/match.c \
  gprof-multi/analysis/match.h \
  gprof-multi/analysis/mpi.c \
  gprof-multi/analysis/mpi.h \
  gprof-multi/analysis/narrow.c \
  gprof-multi/analysis/narrow.h \
  gprof-multi/analysis/object_graph.c \
  gprof-multi/analysis/object_graph.h \
  gprof-multi/analysis/prune.c \
  gprof-multi/analysis/prune.h \
  gprof-multi/analysis/rank_totals.c \
  gprof-multi/analysis/rank_totals.h \
  gprof-multi/analysis/ranks.c \
  gprof-multi/analysis/ranks.h \
  gprof-multi/analysis/stacks.c \
  gprof-multi/analysis/stacks.h \
  gprof-multi/analysis/summary.c \
  gprof-multi/analysis/summary.h \
  gprof-multi/analysis/tree.c \
  gprof-multi/analysis/tree.h

libreporter_a_SOURCES += \
  gprof-multi/report/callgrind.c \
  gprof-multi/report/diff.c \
  gprof-multi/report/diff.h \
  gprof-multi/report/dot.c \
  gprof-multi/report/folded.c \
  gprof-multi/report/formats.c \
  gprof-multi/report/formats.h \
  gprof-multi/report/head.c \
  gprof-multi/report/head.h \
  gprof-multi/report/json.c \
  gprof-multi/report/json.h \
  gprof-multi/report/object_graph.c \
  gprof-multi/report/object_graph.h \
  gprof-multi/report/pack.c \
  gprof-multi/report/pprof.c \
  gprof-multi/report/processes.c \
  gprof-multi/report/processes.h \
  gprof-multi/report/protobuf.c \
  gprof-multi/report/protobuf.h \
  gprof-multi/report/ranks.c \
  gprof-multi/report/ranks.h \
  gprof-multi/report/text.c \
  gprof-multi/report/threads.c \
  gprof-multi/report/threads.h \
  gprof-multi/report/trust.c \
  gprof-multi/report/trust.h

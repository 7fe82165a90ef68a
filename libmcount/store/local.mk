runtime_sources += \
  libmcount/store/creation.c \
  libmcount/store/creation.h \
  libmcount/store/draft.c \
  libmcount/store/draft.h \
  libmcount/store/file.c \
  libmcount/store/file.h \
  libmcount/store/kernel_names.c \
  libmcount/store/kernel_names.h \
  libmcount/store/names.c \
  libmcount/store/names.h \
  libmcount/store/naming.c \
  libmcount/store/naming.h \
  libmcount/store/notes.c \
  libmcount/store/notes.h \
  libmcount/store/samples.c \
  libmcount/store/samples.h \
  libmcount/store/snapshot.c \
  libmcount/store/snapshot.h \
  libmcount/store/store.c \
  libmcount/store/store.h \
  libmcount/store/switch.c \
  libmcount/store/switch.h \
  libmcount/store/timeline.c \
  libmcount/store/timeline.h \
  libmcount/store/writer.c \
  libmcount/store/writer.h

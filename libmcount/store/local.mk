runtime_sources += \
  libmcount/store/draft.c \
  libmcount/store/draft.h \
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
  libmcount/store/writer.c \
  libmcount/store/writer.h

html_styles = \
  gprof-multi/report/html/colours.css \
  gprof-multi/report/html/page.css \
  gprof-multi/report/html/frames.css \
  gprof-multi/report/html/table.css

# main.js runs at once, so it comes last.
html_scripts = \
  gprof-multi/report/html/activity.js \
  gprof-multi/report/html/cells.js \
  gprof-multi/report/html/changes.js \
  gprof-multi/report/html/chart.js \
  gprof-multi/report/html/detail.js \
  gprof-multi/report/html/dom.js \
  gprof-multi/report/html/events.js \
  gprof-multi/report/html/figures.js \
  gprof-multi/report/html/filters.js \
  gprof-multi/report/html/flame-heading.js \
  gprof-multi/report/html/flame-layout.js \
  gprof-multi/report/html/flame-look.js \
  gprof-multi/report/html/flame.js \
  gprof-multi/report/html/format.js \
  gprof-multi/report/html/frame-paint.js \
  gprof-multi/report/html/frame-window.js \
  gprof-multi/report/html/frames.js \
  gprof-multi/report/html/functions.js \
  gprof-multi/report/html/graph.js \
  gprof-multi/report/html/listing.js \
  gprof-multi/report/html/names.js \
  gprof-multi/report/html/neighbours.js \
  gprof-multi/report/html/objects.js \
  gprof-multi/report/html/packed.js \
  gprof-multi/report/html/profile.js \
  gprof-multi/report/html/ranks.js \
  gprof-multi/report/html/scope.js \
  gprof-multi/report/html/search.js \
  gprof-multi/report/html/stack-data.js \
  gprof-multi/report/html/stacks.js \
  gprof-multi/report/html/state.js \
  gprof-multi/report/html/store.js \
  gprof-multi/report/html/table.js \
  gprof-multi/report/html/tabs.js \
  gprof-multi/report/html/theme.js \
  gprof-multi/report/html/threads.js \
  gprof-multi/report/html/timeline.js \
  gprof-multi/report/html/tracks.js \
  gprof-multi/report/html/trust.js \
  gprof-multi/report/html/main.js

html_parts = gprof-multi/report/html/page.html $(html_styles) $(html_scripts)

libreporter_a_SOURCES += \
  gprof-multi/report/html/changes.c \
  gprof-multi/report/html/changes.h \
  gprof-multi/report/html/code.c \
  gprof-multi/report/html/code.h \
  gprof-multi/report/html/html.c \
  gprof-multi/report/html/packed.c \
  gprof-multi/report/html/packed.h \
  gprof-multi/report/html/page.h \
  gprof-multi/report/html/rows.c \
  gprof-multi/report/html/rows.h \
  gprof-multi/report/html/stacks.c \
  gprof-multi/report/html/stacks.h
nodist_libreporter_a_SOURCES = html-page.c

EXTRA_DIST += gprof-multi/report/html/embed $(html_parts)
CLEANFILES += html-page.c

html-page.c: gprof-multi/report/html/embed $(html_parts)
	$(AM_V_GEN)(cd $(srcdir) \
	  && $(SHELL) gprof-multi/report/html/embed $(html_parts)) > $@.tmp \
	&& mv $@.tmp $@

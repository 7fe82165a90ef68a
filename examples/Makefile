# Builds the example with -pg, so that its calls are counted.
CFLAGS = -O2 -g -pg

app: app.c libprimes.so plugin.so
	$(CC) $(CFLAGS) app.c -L. -lprimes -ldl -Wl,-rpath,'$$ORIGIN' -o $@

plugin.so: plugin.c libprimes.so
	$(CC) $(CFLAGS) -fPIC -shared plugin.c -L. -lprimes -o $@

libprimes.so: primes.c primes.h
	$(CC) $(CFLAGS) -fPIC -shared primes.c -o $@

CFLAGS ?= -O2 -Wall -Wextra
LDLIBS = -levent_core -lsqlite3 -lpthread

queued: main.o clients.o store.o payers.o
	$(CC) $(LDFLAGS) -o $@ $^ $(LDLIBS)

main.o clients.o store.o payers.o: queued.h

clean:
	rm -f queued queued.node *.o
.PHONY: clean

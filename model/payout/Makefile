CFLAGS ?= -O2 -Wall -Wextra
LDLIBS = -lnng -lpthread

payout: payout.c

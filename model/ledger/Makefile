CFLAGS ?= -O2 -Wall -Wextra

ledger: ledger.c

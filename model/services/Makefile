CFLAGS ?= -O2 -Wall -Wextra

all: coin-vault item-mirror

coin-vault: coin-vault.c
item-mirror: item-mirror.c

.PHONY: all

/* Gives libraft the running node's heap, which a crash or the end of the run releases. */
#ifndef RAFT_MODEL_HEAP_H
#define RAFT_MODEL_HEAP_H

void heap_install(void);

#endif

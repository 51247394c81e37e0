/* The node code of whole_api.c. Never edit it. */
static int visits;

int step(void) {
    return 1;
}

int count_visit(void) {
    return visits += step();
}

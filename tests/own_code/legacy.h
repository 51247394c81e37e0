/* Code that knows nothing of anyorder. */
#ifndef LEGACY_H
#define LEGACY_H

extern int constructed;

int count_up(void);
long charge(long cents);
void notify(void);
int net_send(const char *text);
int read_setting(void);
long roll(unsigned seed);
long seconds_now(void);
long nap(void);
int first_option(void);
int next_word(void);
void give_up(void);
void set_zone(void);
void start_thread(void);
void open_socket(void);

void session_open(void);
void session_close(void);
int session_use(void);
char *session_name(void);

#endif

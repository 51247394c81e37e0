/* C++ that knows nothing of anyorder. */
#ifndef WALLET_H
#define WALLET_H

#include <map>
#include <string>

inline std::map<std::string, long> &balances() {
    static std::map<std::string, long> all;
    return all;
}

void open_account(const std::string &name);
void credit(const std::string &name, long cents);
size_t journal_size();

#endif

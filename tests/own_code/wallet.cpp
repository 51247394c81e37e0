#include "wallet.h"

#include <chrono>
#include <sstream>
#include <vector>

// NOLINTNEXTLINE(cert-err58-cpp): a global with a constructor is what is tested
static std::vector<std::string> journal{std::string(100000, 'x')};

void open_account(const std::string &name) {
    balances()[name];
    std::istringstream lines(std::string(300, 'y'));
    journal.emplace_back(50, 'z');
    std::getline(lines, journal.back()); /* the C++ library replaces the node's block with its own */
    journal.back() = std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
    journal.back().shrink_to_fit();
}

void credit(const std::string &name, long cents) {
    balances().at(name) += cents;
}

size_t journal_size() {
    return journal.size();
}

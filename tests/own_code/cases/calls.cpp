/* Calls of the C++ library: those that are pure or simulated, and those that would reach the file `victim`.
 */
#include "cases.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <sstream>
#include <thread>
#include <unordered_map>
#include <vector>

namespace {

struct alignas(128) Aligned {
    virtual ~Aligned() = default;
};

// NOLINTNEXTLINE(cert-err58-cpp): a global with a constructor is what is tested
std::vector<int> numbers{3, 1, 2};

void ordinary() {
    static std::mutex mutex;
    static std::condition_variable changed;
    static std::once_flag once;
    std::lock_guard<std::mutex> lock(mutex);
    std::call_once(once, [] { numbers.push_back(0); });
    changed.notify_all();
    std::sort(numbers.begin(), numbers.end());
    std::unordered_map<std::string, std::list<double>> lists{{"a", {std::stod("1.5")}}};
    std::map<int, std::shared_ptr<Aligned>> shared{{1, std::shared_ptr<Aligned>(new Aligned)}};
    std::ofstream never_opened;
    std::stringstream text;
    text << std::setw(3) << numbers.size() << ' ' << lists["a"].front() << std::endl;
    std::string line;
    assert(std::getline(text, line) && line + "!" == "  4 1.5!" && !never_opened.is_open());
    assert((std::filesystem::path("a") / "b.txt").extension() == ".txt");
    try {
        shared.at(2).reset();
    } catch (const std::out_of_range &) {
        std::cout << "caught " << std::to_string(numbers.back()) << '\n';
    }
}

void clocks() {
    using namespace std::chrono;
    std::time_t now = system_clock::to_time_t(system_clock::now());
    std::ostringstream text;
    text.imbue(std::locale(""));
    text << std::put_time(std::localtime(&now), "%F %T %Z");
    assert(text.str() == "2024-01-01 00:00:00 UTC" && text.getloc().name() != "C.UTF-8");
    assert(steady_clock::now().time_since_epoch() == seconds(1000));
}

} // namespace

void perform(const char *name) {
    int performed = 0;
    std::random_device device;
    CASE("ordinary") ordinary();
    CASE("clocks") clocks();
    CASE("fstream") std::ofstream("victim") << "changed";
    CASE("filesystem") std::filesystem::remove("victim");
    CASE("thread") std::thread([] {}).join();
    CASE("random_device") device();
    CASE("sleep") std::this_thread::sleep_for(std::chrono::milliseconds(1));
    assert(performed);
}

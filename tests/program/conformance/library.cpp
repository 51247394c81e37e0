// What libstdc++ does through libc: files, threads, clocks and exceptions.
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <map>
#include <random>
#include <shared_mutex>
#include <thread>

namespace fs = std::filesystem;
using namespace std::chrono_literals;

struct Noisy {
    const char *name;
    ~Noisy() {
        std::cout << "the end of " << name << std::endl;
    }
};

static Noisy global{"a global"};

int main() {
    fs::create_directories("a/b");
    std::ofstream("a/b/file") << "one " << 2 << '\n';
    fs::copy_file("a/b/file", "a/copy");
    std::string word;
    int number = 0;
    std::ifstream("a/copy") >> word >> number;
    std::cout << word << number << fs::file_size("a/copy") << std::endl;
    std::map<std::string, bool> found;
    for (const auto &entry : fs::recursive_directory_iterator("a"))
        found[entry.path()] = entry.is_directory();
    for (const auto &[path, is_folder] : found) std::cout << path << is_folder << std::endl;
    try {
        fs::rename("none", "other");
    } catch (const fs::filesystem_error &error) {
        std::cout << error.code().message() << fs::remove_all("a") << std::endl;
    }

    std::mutex mutex;
    std::condition_variable condition;
    std::unique_lock lock(mutex);
    std::thread([&] {
        thread_local Noisy own{"a thread's own"};
        std::this_thread::sleep_for(5ms);
    }).join();
    std::cout << (condition.wait_for(lock, 5ms) == std::cv_status::timeout) << std::endl;
    auto failing = std::async(std::launch::async, []() -> int {
        std::this_thread::sleep_for(5ms);
        throw std::runtime_error("from another thread");
    });
    try {
        failing.get();
    } catch (const std::exception &error) {
        std::cout << error.what() << std::endl;
    }
    std::random_device device;
    std::cout << (device() != device() || device() != device()) << std::endl;
}

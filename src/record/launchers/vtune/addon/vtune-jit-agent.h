// Speaks VTune's JIT profiling interface to the collector library that VTune names in the
// environment. The structures have the layout that Intel documents in jitprofiling.h.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "vtune-code-layout.h"

#ifdef _WIN32
#define NOMINMAX
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace heatline {

// One for the process. V8 calls it from the thread of each isolate, and moves code on others.
class JitAgent {
 public:
  // Null unless VTune is sampling this process. It is never freed, since other threads may still
  // compile while the process exits.
  static JitAgent* Get() {
    static JitAgent* const agent = Connect();
    return agent;
  }

  void Add(uintptr_t address, std::vector<Region> regions) {
    std::lock_guard<std::mutex> lock(mutex_);
    Announce(address, std::move(regions));
  }

  // The interface has no event for a move: a load at the new address takes its place.
  void Move(uintptr_t from, uintptr_t to) {
    std::lock_guard<std::mutex> lock(mutex_);
    auto moved = live_code_.extract(from);
    if (moved) Announce(to, std::move(moved.mapped()));
  }

  void ShutDown() {
    std::lock_guard<std::mutex> lock(mutex_);
    if (notify_) notify_(kShutdown, nullptr);
    notify_ = nullptr;
  }

 private:
  using InitializeFunction = unsigned int (*)();
  using NotifyFunction = unsigned int (*)(unsigned int event, void* data);

  enum Event : unsigned int { kShutdown = 2, kInlineLoad = 16, kLoadWithModule = 21 };
  static constexpr unsigned int kSamplingOn = 1;

  // The fields that both kinds of load end with.
  struct Code {
    const char* name;
    uintptr_t address;
    uint32_t size;
    uint32_t line_count;
    const LineEnd* lines;
    const char* class_name;
    const char* file;
  };
  struct Load {
    uint32_t id;
    Code code;
    const char* module;
  };
  struct InlineLoad {
    uint32_t id;
    uint32_t parent_id;
    Code code;
  };

  explicit JitAgent(NotifyFunction notify) : notify_(notify) {}

  static JitAgent* Connect() {
    const char* path = std::getenv("INTEL_JIT_PROFILER64");
    if (!path) return nullptr;
    auto initialize = Find<InitializeFunction>(path, "Initialize");
    auto notify = Find<NotifyFunction>(path, "NotifyEvent");
    return initialize && notify && initialize() == kSamplingOn ? new JitAgent(notify) : nullptr;
  }

  template <typename Function>
  static Function Find(const char* path, const char* name) {
#ifdef _WIN32
    HMODULE library = LoadLibraryA(path);
    return library ? reinterpret_cast<Function>(GetProcAddress(library, name)) : nullptr;
#else
    void* library = dlopen(path, RTLD_LAZY);
    return library ? reinterpret_cast<Function>(dlsym(library, name)) : nullptr;
#endif
  }

  static Code Describe(uintptr_t address, const Region& region) {
    const Method& method = region.method;
    return {method.name.c_str(),
            address + region.start,
            region.size,
            static_cast<uint32_t>(region.lines.size()),
            region.lines.empty() ? nullptr : region.lines.data(),
            nullptr,
            method.file.empty() ? nullptr : method.file.c_str()};
  }

  void Announce(uintptr_t address, std::vector<Region> regions) {
    if (!notify_) return;
    const uint32_t first_id = next_id_;
    for (const Region& region : regions) {
      if (region.parent == kNone) {
        Load load{next_id_++, Describe(address, region), "JavaScript"};
        notify_(kLoadWithModule, &load);
      } else {
        InlineLoad load{next_id_++, first_id + region.parent, Describe(address, region)};
        notify_(kInlineLoad, &load);
      }
    }
    Forget(address, address + regions.front().size);
    live_code_.emplace(address, std::move(regions));
  }

  // V8 does not say when code dies. It is known to be dead once other code takes its place.
  void Forget(uintptr_t start, uintptr_t end) {
    auto first = live_code_.lower_bound(start);
    if (first != live_code_.begin()) {
      auto before = std::prev(first);
      if (before->first + before->second.front().size > start) first = before;
    }
    live_code_.erase(first, live_code_.lower_bound(end));
  }

  std::mutex mutex_;
  NotifyFunction notify_;
  // Any number but 0 will do. Intel's examples count from here.
  uint32_t next_id_ = 1000;
  std::map<uintptr_t, std::vector<Region>> live_code_;
};

}  // namespace heatline

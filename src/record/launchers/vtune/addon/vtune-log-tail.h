// V8's code events do not say which function an inlined position belongs to, but its log does,
// and V8 writes the log's record just before it sends the event:
//
//   code-source-info,ADDRESS,script,start,end,C0O51C161O143I0,F0O110,S0x6c10b616280
//
// From code offset (C) 161 on, the code came from character (O) 143 of inlined call (I) 0. That
// call is of function (F) 0, at character 110. Function 0 is the object at the first address (S).
#pragma once

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "vtune-code-layout.h"

namespace heatline {

// A character of the compiled function's script, or of the script of the inlined call `call`.
struct SourcePosition {
  int character = 0;
  int call = kNone;
};

struct SourceInfo {
  struct Entry {
    // In `ranges` a code offset. In `calls` an index in `functions`, or kNone for recursion.
    int key = kNone;
    SourcePosition position;
  };
  std::vector<Entry> ranges;
  std::vector<Entry> calls;
  std::vector<uintptr_t> functions;
};

class LogTail {
 public:
  explicit LogTail(const std::filesystem::path& path) : log_(path, std::ios::binary) {}

  // Empty unless the log's latest record of positions is about the code at `address`.
  SourceInfo Read(uintptr_t address) {
    const std::vector<std::string> fields = Split(ReadLatestRecord(), ',');
    if (fields.size() < kFieldCount || ParseAddress(fields[kAddress]) != address) return {};
    SourceInfo info{ParseEntries(fields[kRanges]), ParseEntries(fields[kCalls]), {}};
    for (const std::string& function : Split(fields[kFunctions], 'S')) {
      if (!function.empty()) info.functions.push_back(ParseAddress(function));
    }
    return IsConsistent(info) ? info : SourceInfo{};
  }

 private:
  enum Field : size_t { kAddress = 1, kRanges = 5, kCalls, kFunctions, kFieldCount };

  std::string ReadLatestRecord() {
    std::string latest;
    log_.clear();
    for (std::string line; std::getline(log_, line);) {
      if (line.rfind("code-source-info,", 0) == 0) latest = line;
    }
    return latest;
  }

  static std::vector<std::string> Split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text + separator);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
  }

  static uintptr_t ParseAddress(const std::string& text) {
    return std::strtoull(text.c_str(), nullptr, 16);
  }

  static std::vector<SourceInfo::Entry> ParseEntries(const std::string& text) {
    std::vector<SourceInfo::Entry> entries;
    for (const char* cursor = text.c_str(); *cursor;) {
      const char letter = *cursor++;
      char* end;
      const int number = static_cast<int>(std::strtol(cursor, &end, 10));
      if (letter == 'C' || letter == 'F') {
        entries.push_back({end == cursor ? kNone : number, {}});
      } else if (letter == 'O' && !entries.empty()) {
        entries.back().position.character = number;
      } else if (letter == 'I' && !entries.empty()) {
        entries.back().position.call = number;
      }
      cursor = end;
    }
    return entries;
  }

  // A record that a full disk cut short must not send an index out of range, or round in circles.
  static bool IsConsistent(const SourceInfo& info) {
    const auto is_index = [](int index, size_t count) {
      return index >= kNone && index < static_cast<int>(count);
    };
    for (size_t call = 0; call < info.calls.size(); call++) {
      const SourceInfo::Entry& entry = info.calls[call];
      if (!is_index(entry.key, info.functions.size())) return false;
      if (!is_index(entry.position.call, call)) return false;
    }
    for (const SourceInfo::Entry& range : info.ranges) {
      if (range.key < 0 || !is_index(range.position.call, info.calls.size())) return false;
    }
    return true;
  }

  std::ifstream log_;
};

}  // namespace heatline

// Gives the JavaScript code of one isolate its names, files and lines.
#pragma once

#include <v8.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <cstdlib>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "vtune-code-layout.h"
#include "vtune-functions.h"
#include "vtune-log-tail.h"

namespace heatline {

inline std::string ToText(v8::Isolate* isolate, v8::Local<v8::Value> value) {
  return !value.IsEmpty() && value->IsString() ? *v8::String::Utf8Value(isolate, value) : "";
}

// A name is one cell of a report, so it may hold no tab or line break.
inline std::string NameOf(const v8::JitCodeEvent& event) {
  std::string name(event.name.str, event.name.len);
  std::replace_if(name.begin(), name.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
  return name;
}

class IsolateReporter {
 public:
  // Without a log, positions come from V8's events, and the caller must have turned inlining off.
  IsolateReporter(v8::Isolate* isolate, const std::filesystem::path& record,
                  const std::filesystem::path& log)
      : isolate_(isolate), functions_(isolate), record_(record, std::ios::binary) {
    if (!log.empty()) log_.emplace(log);
  }

  // V8 sends the positions of a code object one by one, and then the code object.
  void NotePosition(const v8::JitCodeEvent& event) {
    if (event.type == v8::JitCodeEvent::CODE_START_LINE_INFO_RECORDING) {
      sent_ = {};
    } else if (event.type == v8::JitCodeEvent::CODE_ADD_LINE_POS_INFO) {
      const int offset = static_cast<int>(event.line_info.offset);
      sent_.ranges.push_back({offset, {static_cast<int>(event.line_info.pos), kNone}});
    } else {
      sent_for_ = event.code_start;
    }
  }

  // Bytecode is never sampled, but its function may be inlined later.
  const Function& NoteFunction(const v8::JitCodeEvent& event) {
    const std::string file = ToText(isolate_, event.script->GetScriptName());
    const Title title = ParseTitle(NameOf(event), file);
    const Function& function = functions_.Add(event.script, {title.label, file}, title.line);
    if (!file.empty() && recorded_files_.insert(file).second) {
      record_ << file << '\0' << std::flush;
    }
    return function;
  }

  std::vector<Region> Describe(const v8::JitCodeEvent& event) {
    const Function& function = NoteFunction(event);
    const SourceInfo info = TakeSourceInfo(event);
    std::vector<const Function*> callees;
    for (const SourceInfo::Entry& call : info.calls) {
      callees.push_back(call.key == kNone ? &function : functions_.Find(info.functions[call.key]));
    }
    const auto resolve = [&](SourcePosition position) -> Position {
      const Function* owner = position.call == kNone ? &function : callees[position.call];
      return {owner ? functions_.LineOf(*owner, position.character) : kUnknownLine, position.call};
    };

    std::vector<InlinedCall> calls;
    for (size_t index = 0; index < callees.size(); index++) {
      const Method callee = callees[index] ? callees[index]->method : Method{"(inlined code)", ""};
      calls.push_back({callee, resolve(info.calls[index].position)});
    }
    std::vector<CodeRange> ranges;
    // What comes before the first position is the function's prologue.
    if (!info.ranges.empty()) ranges.push_back({0, {function.first_line, kNone}});
    for (const SourceInfo::Entry& range : info.ranges) {
      ranges.push_back({static_cast<uint32_t>(range.key), resolve(range.position)});
    }
    return LayOut(function.method, static_cast<uint32_t>(event.code_len), ranges, calls);
  }

 private:
  struct Title {
    std::string label;
    uint32_t line;
  };

  // `JS:*hash /app/main.js:3:14` becomes `hash /app/main.js:3:14`: without V8's tag and tier mark,
  // every compiled version of a function has one name.
  static Title ParseTitle(const std::string& name, const std::string& file) {
    size_t start = name.find(':') + 1;
    // Code that was compiled for a running loop has an `o` before its mark.
    if (name.compare(start, 2, "o*") == 0 || name.compare(start, 2, "o+") == 0) start++;
    start = std::min(name.find_first_not_of("~^+*'", start), name.size());
    std::string label = name.substr(start);
    if (label.empty() || label.front() == ' ') label.insert(0, "(anonymous)");

    const size_t place = label.rfind(' ' + file + ':');
    if (place == std::string::npos) return {label, kUnknownLine};
    return {label, static_cast<uint32_t>(std::atoi(&label[place + file.size() + 2]))};
  }

  SourceInfo TakeSourceInfo(const v8::JitCodeEvent& event) {
    if (log_) return log_->Read(reinterpret_cast<uintptr_t>(event.code_start));
    const bool was_sent = std::exchange(sent_for_, nullptr) == event.code_start;
    return was_sent ? sent_ : SourceInfo{};
  }

  v8::Isolate* isolate_;
  FunctionTable functions_;
  std::optional<LogTail> log_;
  SourceInfo sent_;
  void* sent_for_ = nullptr;
  // VTune's reports give only base names, so the paths are kept here, each ended by a zero byte.
  std::ofstream record_;
  std::unordered_set<std::string> recorded_files_;
};

}  // namespace heatline

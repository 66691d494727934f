// A stand-in for VTune's collector library, compiled against Intel's own jitprofiling.h. It reads
// each event through Intel's structures, checks it against the rules in that header, and writes it
// as a line of JSON to $STAND_IN_EVENTS/PID.jsonl. A broken rule becomes the line's `fault`.
#include <jitprofiling.h>
#include <time.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

namespace {

struct Loaded {
  uintptr_t start;
  uintptr_t end;
  uintptr_t end_of_last_child;
};

FILE* events;
auto& loaded = *new std::map<unsigned, Loaded>;
std::atomic<int> callers;
bool is_shut_down;

std::string Quote(const char* text) {
  if (!text) return "null";
  std::string quoted = "\"";
  for (; *text; text++) {
    if (*text == '"' || *text == '\\') quoted += '\\';
    quoted += *text;
  }
  return quoted + '"';
}

template <typename Method>
const char* FindFault(const Method& method, unsigned parent_id) {
  const auto start = reinterpret_cast<uintptr_t>(method.method_load_address);
  const uintptr_t end = start + method.method_size;
  if (callers > 1) return "two threads at once";
  if (is_shut_down) return "a load after shutdown";
  if (method.method_id == 0) return "id 0";
  if (!loaded.insert({method.method_id, {start, end, start}}).second) return "an id used before";
  if (!method.method_name || !*method.method_name) return "no name";
  if (start == 0 || method.method_size == 0) return "no code";
  if (method.line_number_size > 0 && !method.source_file_name) return "lines without a file";

  unsigned offset = 0;
  for (unsigned index = 0; index < method.line_number_size; index++) {
    const LineNumberInfo& entry = method.line_number_table[index];
    if (entry.Offset <= offset) return "an empty range: offsets must be ends";
    if (entry.LineNumber == 0) return "line 0";
    offset = entry.Offset;
  }
  if (offset != 0 && offset != method.method_size) return "the last range ends before the code";

  if (parent_id == 0) return nullptr;
  const auto parent = loaded.find(parent_id);
  if (parent == loaded.end()) return "an unknown parent";
  if (start < parent->second.end_of_last_child) return "inlined code overlaps its sibling";
  if (end > parent->second.end) return "inlined code outside its parent";
  parent->second.end_of_last_child = end;
  return nullptr;
}

template <typename Method>
void Write(const Method& method, unsigned parent_id, const char* module) {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  fprintf(events,
          R"({"type":"load","time":%ld.%09ld,"thread":%d,"id":%u,"parent":%u,"address":%lu,)"
          R"("size":%u,"name":%s,"file":%s,"module":%s,"fault":%s,"lines":[)",
          now.tv_sec, now.tv_nsec, gettid(), method.method_id, parent_id,
          reinterpret_cast<uintptr_t>(method.method_load_address), method.method_size,
          Quote(method.method_name).c_str(), Quote(method.source_file_name).c_str(),
          Quote(module).c_str(), Quote(FindFault(method, parent_id)).c_str());
  for (unsigned index = 0; index < method.line_number_size; index++) {
    const LineNumberInfo& entry = method.line_number_table[index];
    fprintf(events, R"(%s{"end":%u,"line":%u})", index ? "," : "", entry.Offset, entry.LineNumber);
  }
  fputs("]}\n", events);
}

}  // namespace

extern "C" unsigned Initialize() {
  const char* folder = getenv("STAND_IN_EVENTS");
  if (!folder) return iJIT_NOTHING_RUNNING;
  events = fopen((std::string(folder) + "/" + std::to_string(getpid()) + ".jsonl").c_str(), "a");
  setlinebuf(events);
  return iJIT_SAMPLING_ON;
}

extern "C" unsigned NotifyEvent(iJIT_JVM_EVENT type, void* data) {
  callers++;
  if (type == iJVM_EVENT_TYPE_METHOD_LOAD_FINISHED_V2) {
    const auto& method = *static_cast<iJIT_Method_Load_V2*>(data);
    Write(method, 0, method.module_name);
  } else if (type == iJVM_EVENT_TYPE_METHOD_INLINE_LOAD_FINISHED) {
    const auto& method = *static_cast<iJIT_Method_Inline_Load*>(data);
    Write(method, method.parent_method_id, nullptr);
  } else if (type == iJVM_EVENT_TYPE_SHUTDOWN) {
    is_shut_down = true;
    fputs("{\"type\":\"shutdown\",\"fault\":null}\n", events);
  } else {
    fprintf(events, "{\"type\":%d,\"fault\":\"an unexpected event\"}\n", type);
  }
  callers--;
  return 1;
}

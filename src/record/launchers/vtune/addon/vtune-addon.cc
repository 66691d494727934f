// Reports the machine code of every isolate that loads this addon to Intel VTune.
#include <node.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <sstream>

#include "vtune-isolate-reporter.h"
#include "vtune-jit-agent.h"

namespace heatline {
namespace {

// Node runs each isolate on a thread of its own. On V8's helper threads this is null.
thread_local IsolateReporter* reporter = nullptr;

void OnCodeAdded(const v8::JitCodeEvent& event) {
  const auto address = reinterpret_cast<uintptr_t>(event.code_start);
  const bool is_machine_code = event.code_type != v8::JitCodeEvent::BYTE_CODE && event.code_len > 0;
  if (reporter && !event.script.IsEmpty()) {
    v8::HandleScope scope(event.isolate);
    if (is_machine_code) {
      JitAgent::Get()->Add(address, reporter->Describe(event));
    } else {
      reporter->NoteFunction(event);
    }
  } else if (is_machine_code) {
    const auto size = static_cast<uint32_t>(event.code_len);
    JitAgent::Get()->Add(address, LayOut({NameOf(event), ""}, size, {}, {}));
  }
}

void OnCodeEvent(const v8::JitCodeEvent* event) {
  switch (event->type) {
    case v8::JitCodeEvent::CODE_ADDED:
      OnCodeAdded(*event);
      break;
    case v8::JitCodeEvent::CODE_MOVED:
      JitAgent::Get()->Move(reinterpret_cast<uintptr_t>(event->code_start),
                            reinterpret_cast<uintptr_t>(event->new_code_start));
      break;
    case v8::JitCodeEvent::CODE_START_LINE_INFO_RECORDING:
    case v8::JitCodeEvent::CODE_ADD_LINE_POS_INFO:
    case v8::JitCodeEvent::CODE_END_LINE_INFO_RECORDING:
      if (reporter && event->code_type == v8::JitCodeEvent::JIT_CODE) {
        reporter->NotePosition(*event);
      }
      break;
    default:
      break;
  }
}

std::filesystem::path ToPath(v8::Isolate* isolate, v8::Local<v8::Value> value) {
  const std::string text = ToText(isolate, value);
#ifdef __cpp_char8_t
  return std::u8string(text.begin(), text.end());
#else
  return std::filesystem::u8path(text);
#endif
}

void Stop(void* isolate) {
  static_cast<v8::Isolate*>(isolate)->SetJitCodeEventHandler(v8::kJitCodeEventDefault, nullptr);
  delete std::exchange(reporter, nullptr);
}

// start(recordPath, logPath): see `Addon` in vtune-preload.entry.ts.
void Start(const v8::FunctionCallbackInfo<v8::Value>& call) {
  v8::Isolate* isolate = call.GetIsolate();
  if (!JitAgent::Get() || reporter) return;
  static std::once_flag once;
  std::call_once(once, [] { std::atexit([] { JitAgent::Get()->ShutDown(); }); });

  reporter = new IsolateReporter(isolate, ToPath(isolate, call[0]), ToPath(isolate, call[1]));
  node::AddEnvironmentCleanupHook(isolate, Stop, isolate);
  isolate->SetJitCodeEventHandler(v8::kJitCodeEventEnumExisting, OnCodeEvent);
}

void IsSampling(const v8::FunctionCallbackInfo<v8::Value>& call) {
  call.GetReturnValue().Set(JitAgent::Get() != nullptr);
}

// Written as V8 writes it in the name of the isolate's log.
void IsolateAddress(const v8::FunctionCallbackInfo<v8::Value>& call) {
  std::ostringstream address;
  address << static_cast<void*>(call.GetIsolate());
  call.GetReturnValue().Set(
      v8::String::NewFromUtf8(call.GetIsolate(), address.str().c_str()).ToLocalChecked());
}

}  // namespace
}  // namespace heatline

NODE_MODULE_INIT() {
  NODE_SET_METHOD(exports, "start", heatline::Start);
  NODE_SET_METHOD(exports, "isSampling", heatline::IsSampling);
  NODE_SET_METHOD(exports, "isolateAddress", heatline::IsolateAddress);
}

// The JavaScript functions of one isolate, found again by address when they are inlined.
#pragma once

#include <v8.h>

#include <cstdint>
#include <cstring>
#include <list>
#include <string>
#include <unordered_map>

#include "vtune-code-layout.h"

namespace heatline {

struct Function {
  Method method;
  uint32_t first_line;
  // V8 passes the function's own SharedFunctionInfo as the "script" of a code event.
  // The handle is weak, so that the program's memory is freed as in a plain run.
  v8::Global<v8::UnboundScript> shared;
};

class FunctionTable {
 public:
  explicit FunctionTable(v8::Isolate* isolate) : isolate_(isolate) {}

  const Function& Add(v8::Local<v8::UnboundScript> shared, Method method, uint32_t first_line) {
    const uintptr_t address = AddressOf(shared);
    if (const Function* known = FindIndexed(address)) return *known;
    functions_.push_back({std::move(method), first_line, {isolate_, shared}});
    functions_.back().shared.SetWeak();
    const Function* added = by_address_[address] = &functions_.back();
    if (functions_.size() > 2 * size_when_indexed_) Reindex();
    return *added;
  }

  // Null if no code of the function at `address` has been seen.
  const Function* Find(uintptr_t address) {
    if (const Function* known = FindIndexed(address)) return known;
    Reindex();
    return FindIndexed(address);
  }

  uint32_t LineOf(const Function& function, int character) const {
    if (character < 0) return function.first_line;
    return function.shared.Get(isolate_)->GetLineNumber(character) + 1;
  }

 private:
  // A handle points at a slot that holds the object's address, plus a tag.
  static uintptr_t AddressOf(v8::Local<v8::UnboundScript> shared) {
    uintptr_t tagged;
    std::memcpy(&tagged, static_cast<const void*>(*shared), sizeof tagged);
    return tagged - v8::internal::kHeapObjectTag;
  }

  // The garbage collector may have moved or freed a function since it was indexed.
  const Function* FindIndexed(uintptr_t address) const {
    const auto found = by_address_.find(address);
    if (found == by_address_.end() || found->second->shared.IsEmpty()) return nullptr;
    v8::HandleScope scope(isolate_);
    return AddressOf(found->second->shared.Get(isolate_)) == address ? found->second : nullptr;
  }

  void Reindex() {
    v8::HandleScope scope(isolate_);
    functions_.remove_if([](const Function& function) { return function.shared.IsEmpty(); });
    by_address_.clear();
    for (const Function& function : functions_) {
      by_address_[AddressOf(function.shared.Get(isolate_))] = &function;
    }
    size_when_indexed_ = functions_.size();
  }

  v8::Isolate* isolate_;
  std::list<Function> functions_;
  std::unordered_map<uintptr_t, const Function*> by_address_;
  size_t size_when_indexed_ = 0;
};

}  // namespace heatline

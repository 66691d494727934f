// Turns V8's table of positions into the nested regions that VTune takes. It knows nothing of V8.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace heatline {

constexpr int kNone = -1;
constexpr uint32_t kUnknownLine = 0;

struct Method {
  std::string name;
  // Empty for code that has no script.
  std::string file;
};

// A line of the compiled function itself, or of the inlined call with the index `call`.
struct Position {
  uint32_t line;
  int call;
};

struct InlinedCall {
  Method callee;
  Position site;
};

// The code from `offset` up to the next entry's offset came from `position`.
struct CodeRange {
  uint32_t offset;
  Position position;
};

// VTune's form of a line table entry: the code from the previous entry up to `end`.
struct LineEnd {
  uint32_t end;
  uint32_t line;
};

// Contiguous code of one method. Offsets in `lines` count from the region's own start.
struct Region {
  Method method;
  // The index of the region that this one was inlined into, which comes earlier, or kNone.
  int parent;
  uint32_t start;
  uint32_t size;
  std::vector<LineEnd> lines;
};

// The position in the compiled function, then in each call inlined there, down to `innermost`.
inline std::vector<Position> InlineStack(Position innermost,
                                         const std::vector<InlinedCall>& calls) {
  std::vector<Position> stack{innermost};
  while (stack.back().call != kNone) {
    stack.push_back(calls[stack.back().call].site);
  }
  std::reverse(stack.begin(), stack.end());
  return stack;
}

inline void Extend(Region& region, uint32_t end, uint32_t line) {
  region.size = end - region.start;
  if (region.method.file.empty()) return;
  if (!region.lines.empty() && region.lines.back().line == line) {
    region.lines.back().end = region.size;
  } else {
    region.lines.push_back({region.size, line});
  }
}

// The first region is the whole code object. The compiler interleaves a callee's instructions
// with its caller's, so one inlined call may become many regions:
//
//   [ hash                                  ]
//       [ mix     ]   [ mix ]      [ mix ]
inline std::vector<Region> LayOut(const Method& method, uint32_t size,
                                  const std::vector<CodeRange>& ranges,
                                  const std::vector<InlinedCall>& calls) {
  struct Open {
    int call;
    int region;
  };
  std::vector<Region> regions{{method, kNone, 0, size, {}}};
  std::vector<Open> open{{kNone, 0}};
  for (size_t index = 0; index < ranges.size(); index++) {
    const uint32_t start = ranges[index].offset;
    const uint32_t next = index + 1 < ranges.size() ? ranges[index + 1].offset : size;
    const uint32_t end = std::min(next, size);
    if (start >= end) continue;

    const std::vector<Position> stack = InlineStack(ranges[index].position, calls);
    for (size_t depth = 0; depth < stack.size(); depth++) {
      const int call = stack[depth].call;
      if (depth == open.size() || open[depth].call != call) {
        open.resize(depth);
        regions.push_back({calls[call].callee, open.back().region, start, 0, {}});
        open.push_back({call, static_cast<int>(regions.size()) - 1});
      }
      Extend(regions[open[depth].region], end, stack[depth].line);
    }
    open.resize(stack.size());
  }
  return regions;
}

}  // namespace heatline

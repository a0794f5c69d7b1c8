// Dies in the way that its argument names. The logs beside this file are its output:
//   g++ -g -fdebug-prefix-map=$PWD=. faults.cpp -lLLVM-22 -labsl_log_internal_check_op -labsl_log_internal_message
// with -fsanitize=address,undefined added for `heap` and `overflow`.
#include <absl/log/check.h>
#include <cassert>
#include <string>
#include <vector>

namespace llvm {
class StringRef {
  const char *data = "faults";
  size_t length = 6;
};
namespace sys {
void PrintStackTraceOnErrorSignal(StringRef, bool);
}
}  // namespace llvm

namespace lowering {
int width(int *type) { return *type; }
int rewrite(int *type) { return width(type) + 1; }
int descend(int depth) { return descend(depth + 1) + 1; }
}  // namespace lowering

int main(int argc, char **argv) {
  std::string fault = argv[1];
  if (fault != "heap") llvm::sys::PrintStackTraceOnErrorSignal({}, false);
  assert(fault != "assert" && "operand must be secret");
  CHECK(fault != "check") << "level " << argc << " is too low";
  if (fault == "throw") return std::vector<int>().at(argc);
  if (fault == "overflow") return 2147483646 + argc;
  if (fault == "recurse") return lowering::descend(0);
  int *type = fault == "heap" ? new int : nullptr;
  delete type;
  return lowering::rewrite(type);
}

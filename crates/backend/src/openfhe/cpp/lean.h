// The thin header without strings, streams and floating-point functions. GCC instantiates their templates anew in each
// build, precompiled or not, which is most of the time of a small one.
#define DRIVER_LEAN
#include "thin.h"

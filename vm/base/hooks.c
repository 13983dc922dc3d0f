#include "vm/base/hooks.h"

JitHooks jit_hooks;
RuntimeHooks runtime_hooks;

/* QuickJS's own header, whose inline functions do not keep to this project's warnings. */
#ifndef JS_QUICKJS_API_H
#define JS_QUICKJS_API_H

#pragma GCC system_header
#include <quickjs/quickjs.h>

#endif

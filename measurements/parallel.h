/* A loop shared among the processors, for the untimed work of making and checking data. */
#ifndef MEASUREMENTS_PARALLEL_H
#define MEASUREMENTS_PARALLEL_H

#include <stdint.h>

enum { MAX_SHARES = 64 };

/* Fewer steps than this are not worth a thread. */
enum { SMALLEST_RANGE = 1 << 15 };

/* Calls `work` on consecutive ranges that cover 0 to count - 1, each with its own share < MAX_SHARES. */
typedef void range_work(void *context, int share, int64_t first, int64_t end);
void parallel_ranges(int64_t count, range_work *work, void *context);

#endif

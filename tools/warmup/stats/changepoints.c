/* Optimal partitioning, pruned as in PELT (Killick, Fearnhead and Eckley, 2012).
 *
 * best[t], the least cost of the first t values, is the least best[s] + cost(s, t) + penalty over all starts s. PELT
 * rests on one inequality: cost(s, t) >= cost(s, u) + cost(u, t). It drops a start only for good, which happens only
 * after a change, so it takes quadratic time on a steady series. Here the same inequality bounds whole blocks of
 * starts, in a binary tree: a block whose starts all cost at least `bound` at time u cost at least
 * bound + cost(u, t) at time t, and is opened only if that could win. The optimum is the same, in n log n time. */
#include "tools/warmup/stats/stats.h"

#include <math.h>

enum { SHORTEST_SEGMENT = 2 };

/* With its rounding error, since one slow iteration can outweigh the variance of all the others. */
typedef struct {
    double value, error;
} Sum;

typedef struct {
    Sum values, squares; /* of all before this position */
    double best;
    size_t last_start; /* of the best partition that ends here */
} Position;

typedef struct {
    double bound;
    size_t time; /* when `bound` held; 0 if the block was never opened */
} Block;

typedef struct {
    Position *at;
    Block *blocks; /* each is stored at the index of its middle, which no other has */
    double least_variance;
    size_t now;
} Search;

static Sum sum_plus(Sum sum, double term)
{
    double value = sum.value + term, kept = value - sum.value;
    return (Sum){value, sum.error + ((sum.value - (value - kept)) + (term - kept))};
}

static double sum_minus(Sum a, Sum b)
{
    return (a.value - b.value) + (a.error - b.error);
}

/* Of the values from `start` until now, less the constant that every partition shares. */
static double cost_since(const Search *s, size_t start)
{
    const Position *from = &s->at[start], *to = &s->at[s->now];
    double count = s->now - start, mean = sum_minus(to->values, from->values) / count;
    double variance = MAX(sum_minus(to->squares, from->squares) / count - mean * mean, 0);
    double fitted = MAX(variance, s->least_variance);
    return count * (log(fitted) + variance / fitted);
}

static double try_start(Search *s, size_t start)
{
    Position *end = &s->at[s->now];
    double cost = s->at[start].best + cost_since(s, start);
    if (cost < end->best || (cost == end->best && start < end->last_start)) {
        end->best = cost;
        end->last_start = start;
    }
    return cost;
}

/* Tries those of `size` starts, a power of two, that could win. Returns a lower bound on the cost of all. */
static double try_block(Search *s, size_t first, size_t size)
{
    if (size == 1)
        return try_start(s, first);
    size_t half = size / 2;
    Block *block = &s->blocks[first + half];
    double bound = block->time ? block->bound + cost_since(s, block->time) : -INFINITY;
    if (bound > s->at[s->now].best)
        return bound;
    double left = try_block(s, first, half), right = try_block(s, first + half, half);
    *block = (Block){MIN(left, right), s->now};
    return block->bound;
}

/* Equal values would have an infinite likelihood. They get the variance of rounding to the clock's step, but no more
 * than R's changepoint package gives them, which is 1e-11 square seconds. */
static double least_variance(const double *values, size_t count)
{
    double least = 1e7;
    for (size_t i = 1; i < count; i++) {
        double step = values[i] - values[i - 1];
        if (step)
            least = MIN(least, step * step / 12);
    }
    return least;
}

GArray *changepoints_find(const double *values, size_t count, double penalty)
{
    Search s = {g_new0(Position, count + 1), g_new0(Block, count + 1), least_variance(values, count), 0};
    for (size_t i = 0; i < count; i++) {
        double centred = values[i] - values[count / 2];
        s.at[i + 1] =
            (Position){sum_plus(s.at[i].values, centred), sum_plus(s.at[i].squares, centred * centred), INFINITY, 0};
    }
    for (s.now = SHORTEST_SEGMENT; s.now <= count; s.now++) {
        try_start(&s, s.at[s.now - 1].last_start); /* the likely winner first, so that most blocks stay shut */
        for (size_t starts = s.now - SHORTEST_SEGMENT + 1, size; starts; starts -= size) {
            size = starts & -starts;
            try_block(&s, starts - size, size);
        }
        s.at[s.now].best += penalty;
    }

    size_t segments = 0;
    for (size_t end = count; end; end = s.at[end].last_start)
        segments++;
    GArray *ends = g_array_set_size(g_array_new(false, false, sizeof(size_t)), segments);
    for (size_t end = count; end; end = s.at[end].last_start)
        g_array_index(ends, size_t, --segments) = end;
    g_free(s.at);
    g_free(s.blocks);
    return ends;
}

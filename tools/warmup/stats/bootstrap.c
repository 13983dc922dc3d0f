/* Intervals from resampling process runs. Iterations of one process are not independent, so they are never drawn. */
#include "tools/warmup/stats/stats.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

enum { RESAMPLES = 4000 };
static const double confidence = 0.95;

/* Always from the same seed: a report is a function of its data. */
static gsl_rng *generator_new(void)
{
    return gsl_rng_alloc(gsl_rng_taus2);
}

static double resampled_mean(const Sample *sample, gsl_rng *random)
{
    double sum = 0;
    for (size_t i = 0; i < sample->count; i++)
        sum += sample->values[(size_t)(gsl_rng_uniform(random) * sample->count)];
    return sum / sample->count;
}

/* Percentiles alone cover about 89% with five runs a side: resampling understates a variance by (n - 1) / n, and
 * takes it as known. This factor undoes both, with Student's t at Welch's degrees of freedom. */
static double widening(const Sample *samples, size_t count)
{
    double variance = 0, resampled_variance = 0, welch = 0;
    for (const Sample *s = samples; s < samples + count; s++) {
        double relative = s->power * gsl_stats_sd(s->values, 1, s->count) / gsl_stats_mean(s->values, 1, s->count);
        double part = relative * relative / s->count;
        variance += part;
        resampled_variance += part * (s->count - 1) / s->count;
        welch += part * part / (s->count - 1);
    }
    if (!(welch > 0))
        return 1;
    double upper = (1 + confidence) / 2;
    return sqrt(variance / resampled_variance) * gsl_cdf_tdist_Pinv(upper, variance * variance / welch) /
           gsl_cdf_ugaussian_Pinv(upper);
}

Estimate bootstrap_product(const Sample *samples, size_t count)
{
    double centre = 0;
    size_t fewest = SIZE_MAX;
    for (const Sample *s = samples; s < samples + count; s++) {
        centre += s->count ? s->power * log(gsl_stats_mean(s->values, 1, s->count)) : NAN;
        fewest = MIN(fewest, s->count);
    }
    if (!count || !isfinite(centre))
        return (Estimate){NAN, NAN, NAN};
    if (fewest < 2)
        return (Estimate){exp(centre), NAN, NAN};

    double logs[RESAMPLES] = {0};
    gsl_rng *random = generator_new();
    for (size_t i = 0; i < RESAMPLES; i++)
        for (const Sample *s = samples; s < samples + count; s++)
            logs[i] += s->power * log(resampled_mean(s, random));
    gsl_rng_free(random);
    double factor = widening(samples, count);
    return (Estimate){exp(centre), exp(centre + factor * (quantile(logs, RESAMPLES, (1 - confidence) / 2) - centre)),
                      exp(centre + factor * (quantile(logs, RESAMPLES, (1 + confidence) / 2) - centre))};
}

double noise_floor(const double *values, size_t count)
{
    if (count < 2)
        return NAN;
    double distances[RESAMPLES], *shuffled = g_memdup2(values, count * sizeof *values);
    size_t half = count / 2;
    gsl_rng *random = generator_new();
    for (size_t i = 0; i < RESAMPLES; i++) {
        gsl_ran_shuffle(random, shuffled, count, sizeof *shuffled);
        distances[i] = fabs(log(gsl_stats_mean(shuffled, 1, half) / gsl_stats_mean(shuffled + half, 1, count - half)));
    }
    gsl_rng_free(random);
    g_free(shuffled);
    return expm1(quantile(distances, RESAMPLES, confidence));
}

/* Scales each band to its largest count, applies the gamma, and writes PNG, PGM or PPM. */
#include "examples/buddhabrot/picture.h"

#include "examples/support/check.h"
#include "examples/support/output.h"
#include "examples/support/png.h"

#include <endian.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { WHITE = UINT16_MAX };

enum picture_format picture_format(const char *path)
{
    static const char *const endings[] = {
        [PICTURE_PNG] = ".png", [PICTURE_PGM] = ".pgm", [PICTURE_PPM] = ".ppm"};
    const char *ending = strrchr(path, '.');
    for (enum picture_format format = PICTURE_PNG; ending && format <= PICTURE_PPM; format++)
        if (strcasecmp(ending, endings[format]) == 0)
            return format;
    return PICTURE_UNKNOWN;
}

struct exposure picture_exposure(const struct render *render, int band)
{
    size_t pixels = pixel_count(&render->settings);
    uint64_t max = 0;
    for (size_t pixel = 0; pixel < pixels; pixel++)
        max = MAX(max, render->counts[band * pixels + pixel]);
    return (struct exposure){max, max ? WHITE / (double)max : 0};
}

/* Leaves the samples big-endian. */
static void write_netpbm(const char *path, const struct settings *settings, uint16_t *samples)
{
    size_t count = counter_count(settings);
    for (size_t i = 0; i < count; i++)
        samples[i] = htobe16(samples[i]);
    FILE *file = output_open(path);
    fprintf(file, "%s\n%d %d\n%d\n", settings->band_count == 1 ? "P5" : "P6", settings->width,
            settings->height, WHITE);
    fwrite(samples, sizeof *samples, count, file);
    output_close();
}

void picture_write(const char *path, const struct render *render, double gamma)
{
    const struct settings *settings = &render->settings;
    size_t pixels = pixel_count(settings);
    uint16_t *samples = allocate(counter_count(settings) * sizeof *samples);
    for (int band = 0; band < settings->band_count; band++) {
        double max = MAX(picture_exposure(render, band).max, 1);
        for (size_t pixel = 0; pixel < pixels; pixel++)
            samples[pixel * settings->band_count + band] =
                lround(WHITE * pow(render->counts[band * pixels + pixel] / max, 1 / gamma));
    }
    if (picture_format(path) == PICTURE_PNG)
        write_png(path,
                  &(struct image){settings->width, settings->height, settings->band_count, 16, samples});
    else
        write_netpbm(path, settings, samples);
    free(samples);
}

/* Resamples the spectra onto a grid of time and logarithmic frequency, and has gnuplot draw that. */
#include "examples/audio/picture.h"

#include "examples/support/output.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { COLUMNS = 1200, ROWS = 600, LOWEST_BIN = 3, DECIBELS_SHOWN = 80, COMMAND_NOT_FOUND = 127 };

static const char style[] =
    "set encoding utf8\n"
    "set terminal pngcairo noenhanced size 1440,750 font 'sans,13'\n"
    "set margins screen 0.08, screen 0.9, screen 0.11, screen 0.92\n"
    "set colorbox user origin 0.915,0.11 size 0.015,0.81\n"
    "set xlabel 'Time (s)'\n"
    "set ylabel 'Frequency (Hz)'\n"
    "set cblabel 'Level (dB full scale)' offset 1,0\n"
    "set tics out nomirror\n"
    "set autoscale fix\n"
    "set palette defined (0 '#05051a', 1 '#3a1670', 2 '#a52c7a', 3 '#f5703f', 4 '#fff3b0')\n"
    "set ytics ()\n"
    "do for [e = 0:6] { do for [m in '1 2 5'] { f = m * 10**e; set ytics add (''.f log10(f)) } }\n";

/* The bin at the lower edge of a row. Rows are evenly spaced in log frequency. */
static double bin_of_row(const struct spectra *spectra, double row)
{
    return LOWEST_BIN * pow((spectra->bins - 1.0) / LOWEST_BIN, row / ROWS);
}

/* A low row lies between two bins. A high one spans several, and shows the strongest so as to lose no tone.
 */
static double row_power(const struct spectra *spectra, const double *power, int row)
{
    double middle = bin_of_row(spectra, row + 0.5), top = bin_of_row(spectra, row + 1);
    int below = (int)middle;
    double strongest = pow(power[below], below + 1 - middle) * pow(power[below + 1], middle - below);
    for (int bin = (int)ceil(bin_of_row(spectra, row)); bin < top; bin++)
        strongest = fmax(strongest, power[bin]);
    return strongest;
}

/* Fills the image with decibels, and returns the highest. */
static float render(const struct spectra *spectra, float image[ROWS][COLUMNS])
{
    static double power[MAX_FRAME_SIZE / 2 + 1];
    float loudest = -INFINITY;
    for (int column = 0; column < COLUMNS; column++) {
        int64_t first = column * spectra->frames / COLUMNS, end = (column + 1) * spectra->frames / COLUMNS;
        spectra_mean_power(spectra, first, end > first ? end - first : 1, power);
        for (int row = 0; row < ROWS; row++) {
            image[row][column] = (float)(10 * log10(row_power(spectra, power, row) + 1e-100));
            loudest = fmaxf(loudest, image[row][column]);
        }
    }
    return loudest;
}

/* With every byte escaped, no quote, backquote or newline in a name can act as a command. */
static void set_title(FILE *gnuplot, const char *text)
{
    fputs("set title \"", gnuplot);
    for (; *text; text++)
        fprintf(gnuplot, "\\%03o", (unsigned char)*text);
    fputs("\"\n", gnuplot);
}

static void write_script(FILE *gnuplot, const struct spectra *spectra, const char *title)
{
    static float image[ROWS][COLUMNS];
    double ceiling = 10 * ceil(render(spectra, image) / 10.0);
    /* Each frame stands for the time from halfway to its predecessor until halfway to its successor. */
    double span = spectra->last_second - spectra->first_second;
    double hop = spectra->frames > 1 ? span / (double)(spectra->frames - 1) : 2 * spectra->first_second;
    double dx = (span + hop) / COLUMNS, dy = log10(bin_of_row(spectra, 1) / LOWEST_BIN);

    fputs(style, gnuplot);
    set_title(gnuplot, title);
    fprintf(gnuplot, "set cbrange [%g:%g]\n", ceiling - DECIBELS_SHOWN, ceiling);
    fprintf(gnuplot,
            "plot '-' binary array=(%d,%d) format='%%float32' origin=(%.9e,%.9e) dx=%.9e dy=%.9e "
            "with image notitle\n",
            COLUMNS, ROWS, spectra->first_second - hop / 2 + dx / 2,
            log10(bin_of_row(spectra, 0.5) * spectra->bin_hertz), dx, dy);
    fwrite(image, sizeof image, 1, gnuplot);
}

/* The picture comes back through a pipe, because gnuplot would not notice a full disk. */
void picture_draw(const struct spectra *spectra, const char *title, const char *path)
{
    FILE *picture = output_open(path), *script = tmpfile();
    if (script)
        write_script(script, spectra, title);
    if (!script || fflush(script) != 0 || ferror(script))
        err(EXIT_FAILURE, "cannot write a temporary file, to draw %s", path);
    char command[128], chunk[BUFSIZ];
    snprintf(command, sizeof command, "LC_ALL=C.UTF-8 gnuplot --default-settings </dev/fd/%d",
             fileno(script));
    FILE *gnuplot = popen(command, "r");
    if (!gnuplot)
        err(EXIT_FAILURE, "cannot start gnuplot");
    for (size_t bytes; (bytes = fread(chunk, 1, sizeof chunk, gnuplot)) > 0;)
        fwrite(chunk, 1, bytes, picture);
    int status = pclose(gnuplot);
    fclose(script);
    if (WIFEXITED(status) && WEXITSTATUS(status) == COMMAND_NOT_FOUND)
        errx(EXIT_FAILURE, "cannot draw %s without gnuplot: install gnuplot-nox", path);
    if (status != 0)
        errx(EXIT_FAILURE, "gnuplot could not draw %s", path);
    output_close();
}

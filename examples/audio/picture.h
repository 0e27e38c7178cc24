/* A spectrogram as a PNG file. */
#ifndef EXAMPLES_AUDIO_PICTURE_H
#define EXAMPLES_AUDIO_PICTURE_H

#include "examples/audio/spectra.h"

/* Runs gnuplot. A failure ends the program with a message. */
void picture_draw(const struct spectra *spectra, const char *title, const char *path);

#endif

/* Reads and writes a convolution's one-line form: a transform's, with a few words of its own. */
#include "libfft/base/integer.h"
#include "libfft/base/text.h"
#include "libfft/problem/check.h"
#include "libfft/problem/convolution.h"
#include "libfft/problem/words.h"

#include <string.h>

static const char *const domains[] = {"complex", "real", NULL};
static const char *const operations[] = {"convolve", "correlate", NULL};
static const char *const modes[] = {"circular", "full", "same", "valid", "causal", NULL};
static const char filter_prefix[] = "filter=", strides_prefix[] = "fstrides=",
                  spectrum_prefix[] = "spectrum=";

bool notation_is_convolution(const char *line)
{
    return find_in_any_case(line, filter_prefix) != NULL;
}

/* Finds the first word of the line that is among `words`, overwrites it with blanks, and returns its index.
 * With no such word it returns 0, the default. A second one stays in the line, and the transform's parser
 * refuses it. */
static int take_choice(char *line, const char *const *words)
{
    for (size_t length; *line; line += length + strspn(line + length, NOTATION_BLANKS)) {
        length = strcspn(line, NOTATION_BLANKS);
        for (int value = 0; words[value]; value++)
            if (strlen(words[value]) == length && strncasecmp(line, words[value], length) == 0) {
                memset(line, ' ', length);
                return value;
            }
    }
    return 0;
}

/* The lists that describe the filter. One that the line lacks has no values. */
typedef struct {
    struct number_list {
        int64_t values[FFT_MAX_RANK];
        int count;
    } shape, strides, spectrum;
} filter_words;

/* Reads the word that begins with `prefix`, if there is one, and blanks it out. */
static fft_status take_list(char *line, const char *prefix, char separator, struct number_list *list)
{
    char *word = find_in_any_case(line, prefix);
    if (!word)
        return FFT_OK;
    size_t length = strcspn(word, NOTATION_BLANKS);
    word[length] = '\0';
    for (char *capital = word; (capital = strchr(capital, 'X'));)
        *capital = 'x';
    list->count = read_list(word + strlen(prefix), separator, list->values, FFT_MAX_RANK);
    if (list->count == 0)
        return REFUSE("cannot read \"%.100s\": expected a number for each axis, as in %s9%c9", word, prefix,
                      separator);
    memset(word, ' ', length + 1);
    return FFT_OK;
}

static fft_status take_filter(char *line, filter_words *filter)
{
    fft_status status = take_list(line, filter_prefix, 'x', &filter->shape);
    if (status == FFT_OK && filter->shape.count == 0)
        return REFUSE("the convolution has no filter: give its shape, such as filter=33 or filter=9x9");
    if (status == FFT_OK)
        status = take_list(line, strides_prefix, ',', &filter->strides);
    return status == FFT_OK ? take_list(line, spectrum_prefix, 'x', &filter->spectrum) : status;
}

static fft_status place_filter(fft_convolution *read, request_parts *parts, filter_words *filter,
                               const fft_problem *transform)
{
    int convolved = transform->axes ? __builtin_popcount(transform->axes) : transform->rank;
    if (filter->shape.count != transform->rank &&
        !spread_over_transformed(filter->shape.values, filter->shape.count, transform))
        return REFUSE("filter= needs one extent for each of the %d convolved axes, or for every axis",
                      convolved);
    memcpy(read->filter_shape, filter->shape.values, sizeof read->filter_shape);
    if (filter->strides.count == 0 && filter->spectrum.count == 0)
        return FFT_OK;

    if (!parts)
        return REFUSE("only packed taps are taken here: leave out fstrides= and spectrum=");
    if (filter->strides.count > 0 && filter->strides.count != transform->rank)
        return REFUSE("fstrides= needs one stride for each of the %d axes", transform->rank);
    if (filter->spectrum.count > 0 &&
        !spread_over_transformed(filter->spectrum.values, filter->spectrum.count, transform))
        return REFUSE("spectrum= needs one length for each of the %d convolved axes", convolved);
    fft_filter_form *form = &parts->filter_form;
    *form = (fft_filter_form){0};
    memcpy(form->strides, filter->strides.values, sizeof form->strides);
    memcpy(form->spectrum_lengths, filter->spectrum.values, sizeof form->spectrum_lengths);
    read->filter_form = form;
    return FFT_OK;
}

fft_status notation_parse_convolution(fft_convolution *request, request_parts *parts, const char *line)
{
    char rest[sizeof(notation) + 4] = {0};
    if (strlen(line) > sizeof(notation))
        return REFUSE("the line \"%.40s...\" is too long for a convolution", line);
    memcpy(rest, line, strlen(line) + 1);

    fft_convolution read = {.real = take_choice(rest, domains)};
    read.correlate = take_choice(rest, operations);
    read.mode = (fft_convolution_mode)take_choice(rest, modes);
    filter_words filter = {0};
    fft_problem transform;
    fft_status status = take_filter(rest, &filter);
    if (status == FFT_OK)
        status = notation_parse(&transform, parts, rest);
    if (status == FFT_OK)
        status = place_filter(&read, parts, &filter, &transform);
    if (status != FFT_OK)
        return status;
    if (transform.kind != FFT_C2C || transform.direction || transform.scaling)
        return REFUSE("a convolution has no kind, direction or scaling: say real or complex");

    memcpy(read.shape, transform.shape, sizeof read.shape);
    read.rank = transform.rank;
    read.axes = transform.axes;
    read.precision = transform.precision;
    read.in_place = transform.in_place;
    read.in = transform.in;
    read.out = transform.out;
    read.load = transform.load;
    read.store = transform.store;
    *request = read;
    return FFT_OK;
}

notation notation_of_convolution(const fft_convolution *request)
{
    fft_problem transform = convolution_as_transform(request);
    notation line = notation_with_kind(&transform, domains[request->real]);
    notation_append(&line, " %s %s", operations[request->correlate], modes[request->mode]);
    bool has_batch_extents = false;
    for (int i = 0; i < request->rank; i++)
        has_batch_extents |= !axis_is_transformed(&transform, i) && request->filter_shape[i] != 0;
    if (has_batch_extents)
        notation_append_list(&line, filter_prefix, 'x', request->filter_shape, request->rank);
    else
        notation_append_transformed(&line, filter_prefix, 'x', request->filter_shape, &transform);

    const fft_filter_form *form = request->filter_form;
    if (form && !all_are_zero(form->strides, request->rank))
        notation_append_list(&line, strides_prefix, ',', form->strides, request->rank);
    if (form && !all_are_zero(form->spectrum_lengths, request->rank))
        notation_append_transformed(&line, spectrum_prefix, 'x', form->spectrum_lengths, &transform);
    return line;
}

/* A table of problems. Each row that is read must be a valid problem, and can be varied and selected. */
#include "measurements/suite.h"

#include "libfft/problem/notation.h"
#include "libfft/problem/problem.h"
#include "tests/fuzz/support.h"

#include <string.h>

static void try_row(const suite_row *row)
{
    problem p;
    fft_problem variant;
    MUST(*row->group && problem_from_request(&p, &row->request) == FFT_OK && !problem_is_empty(&p));
    MUST(suite_variant(&variant, row, "") == FFT_OK);
    MUST(strcmp(notation_of(&variant).chars, notation_of(&row->request).chars) == 0);
    if (suite_variant(&variant, row, "f64 inplace") == FFT_OK)
        MUST(variant.precision == FFT_F64 && variant.in_place && variant.kind == row->request.kind);
}

void try_input(const uint8_t *data, size_t size)
{
    suite s = {0};
    put_file("suite", data, size);
    if (suite_read(&s, "suite") == FFT_OK) {
        MUST(s.rows.count > 0);
        for (size_t i = 0; i < s.rows.count; i++)
            try_row(&s.rows.items[i]);
        if (suite_keep_groups(&s, s.rows.items[0].group) == FFT_OK)
            MUST(s.rows.count > 0);
    }
    suite_free(&s);
}

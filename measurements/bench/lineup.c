/* Chooses the contenders, and opens and closes their libraries. */
#include "measurements/bench/lineup.h"

#include "measurements/tool.h"

#include <string.h>

static void add_contender(lineup *l, const contender *who)
{
    for (int i = 0; i < l->contender_count; i++)
        if (l->contenders[i] == who)
            return;
    l->contenders[l->contender_count++] = who;
}

void lineup_choose(lineup *l, fft_backend backend, char *peers)
{
    add_contender(l, backend == FFT_BACKEND_FFTW ? &libfft_fftw_contender : &libfft_contender);
    for (const contender *const *peer = all_contenders; *peer && !peers; peer++)
        if (is_on_device(*peer) == is_on_device(l->contenders[0]))
            add_contender(l, *peer);

    for (const char *name; (name = strsep(&peers, ","));) {
        const contender *peer = contender_named(name);
        if (peer)
            add_contender(l, peer);
        else if (strcmp(name, "none") != 0)
            quit(EXIT_USAGE, "this build has no peer '%s'; --help lists those that it has", name);
    }
}

void lineup_open(lineup *l, const rig *on)
{
    int opened = 0;
    for (int i = 0; i < l->contender_count; i++) {
        const contender *who = l->contenders[i];
        if (!who->open || who->open(on) == FFT_OK)
            l->contenders[opened++] = who;
        else
            printf("%s is left out: %s\n", who->name, error_message());
    }
    l->contender_count = opened;
}

void lineup_close(const lineup *l)
{
    for (int i = 0; i < l->contender_count; i++)
        if (l->contenders[i]->close)
            l->contenders[i]->close();
}

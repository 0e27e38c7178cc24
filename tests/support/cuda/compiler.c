/* An NVRTC for the mock: the host's C++ compiler builds a kernel's text, after device.hpp. */
#include "kernels/convention.h"
#include "libfft/base/integer.h"
#include "tests/support/cuda/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The build gives the absolute path, so that programs may run in any folder. */
#ifndef DEVICE_HEADER
#define DEVICE_HEADER "tests/support/cuda/device.hpp"
#endif

/* nvrtcResult. */
enum { SUCCESS = 0, OUT_OF_MEMORY = 1, COMPILATION_FAILED = 6 };

typedef struct {
    char *bytes;
    size_t count;
} blob;

typedef struct {
    char *source;
    blob log, object;
} program;

/* What no macro can express. Each row replaces the text from `start` to the end of `end`. */
static const struct {
    const char *start, *end, *replacement;
} translations[] = {
    {"extern __shared__", ")", ""},
    {"fft_tiles[]", "]", "*const fft_tiles = (decltype(fft_tiles))mock_kernel.shared"},
    {"asm volatile(\"ld.acquire", ");", "seen = *DONE(awaited);"},
    {"asm volatile(\"red.release", ");", "*DONE(slab) += 1;"},
    {"asm volatile(\"ld.global", ");", "x = *from;"},
    {"asm volatile(\"st.global", ");", "*to = x;"},
    {"asm(\"cvt.f32.f16", ");", "x = mock_reinterpret<_Float16>(bits);"},
    {"asm(\"cvt.rn.f16.f32", ");", "bits = mock_reinterpret<unsigned short>((_Float16)x);"},
    {"asm volatile(\"griddepcontrol", ");", ";"},
    {"asm volatile(\"cp.async.bulk.prefetch", "%0], ", "mock_prefetch(from, "},
    {";\" :: \"l\"(from));", ");", ");"},
    {"asm volatile(\"fence.", ");", ";"},
};

static void translate(FILE *file, const char *source)
{
    for (const char *at = source; *at;) {
        int row = 0;
        while (row < COUNT_OF(translations) &&
               strncmp(at, translations[row].start, strlen(translations[row].start)) != 0)
            row++;
        if (row == COUNT_OF(translations)) {
            fputc(*at++, file);
        } else {
            fputs(translations[row].replacement, file);
            at = strstr(at, translations[row].end) + strlen(translations[row].end);
        }
    }
    const char *cluster = strstr(source, "__cluster_dims__(");
    if (strstr(source, KERNEL_NAME "("))
        fprintf(file,
                "\nkernel_interface mock_kernel = mock_interface<" KERNEL_NAME ">(" KERNEL_NAME ", %ld);\n",
                cluster ? strtol(strchr(cluster, '(') + 1, NULL, 10) : 1);
}

/* Reads a file, with a zero after it, and removes it. */
static blob take_file(const char *stem, const char *extension)
{
    char path[64];
    snprintf(path, sizeof path, "%s%s", stem, extension);
    struct stat facts = {0};
    FILE *file = stat(path, &facts) == 0 ? fopen(path, "rb") : NULL;
    blob taken = {calloc((size_t)facts.st_size + 1, 1), 0};
    if (!taken.bytes)
        abort();
    if (file) {
        taken.count = fread(taken.bytes, 1, (size_t)facts.st_size, file);
        fclose(file);
    }
    unlink(path);
    return taken;
}

#pragma GCC visibility push(default)

/* Like a GPU, the kernel traps on a misaligned access. */
int nvrtcCompileProgram(program *p, int flag_count, const char *const *flags)
{
    char stem[] = P_tmpdir "/mock-nvrtc-XXXXXX", command[4096];
    FILE *source = fdopen(mkstemp(stem), "w");
    if (!source)
        return OUT_OF_MEMORY;
    /* A test may ask for a compiler that gets one sign wrong whenever it optimises. */
    char *sum = getenv("MOCK_NVRTC_MISCOMPILES") ? strstr(p->source, " + x") : NULL;
    for (int i = 0; i < flag_count; i++)
        sum = strstr(flags[i], "-O0") ? NULL : sum;
    if (sum)
        sum[1] = '-';
    fputs("#line 1 \"source\"\n", source);
    translate(source, p->source);
    fclose(source);

    int used = snprintf(command, sizeof command,
                        "LD_PRELOAD= c++ -std=c++17 -w -pipe -fsanitize=alignment "
                        "-fsanitize-undefined-trap-on-error -fno-exceptions -fno-asynchronous-unwind-tables "
                        "-fPIC -shared -nostdlib -Wl,-Bsymbolic -include '%s' -x c++ %s -lgcc "
                        "-o %s.so 2>%s.log",
                        DEVICE_HEADER, stem, stem, stem);
    for (int i = 0; i < flag_count; i++)
        if (strncmp(flags[i], "-D", 2) == 0)
            used += snprintf(command + used, sizeof command - (size_t)used, " %s", flags[i]);
    FILE *compiler = popen(command, "re"); /* NOLINT(cert-env33-c): no part of it comes from outside */
    if (compiler)
        pclose(compiler);
    unlink(stem);
    p->log = take_file(stem, ".log");
    p->object = take_file(stem, ".so");
    return p->object.count ? SUCCESS : COMPILATION_FAILED;
}

int nvrtcCreateProgram(program **made, const char *source, const char *name, int header_count,
                       const char *const *headers, const char *const *header_names)
{
    (void)name, (void)header_count, (void)headers, (void)header_names;
    *made = calloc(1, sizeof **made);
    return *made && ((*made)->source = strdup(source)) ? SUCCESS : OUT_OF_MEMORY;
}

int nvrtcDestroyProgram(program **p)
{
    free((*p)->source);
    free((*p)->log.bytes);
    free((*p)->object.bytes);
    free(*p);
    *p = NULL;
    return SUCCESS;
}

int nvrtcGetProgramLogSize(const program *p, size_t *bytes)
{
    *bytes = p->log.count + 1;
    return SUCCESS;
}

int nvrtcGetProgramLog(const program *p, char *log)
{
    memcpy(log, p->log.bytes ? p->log.bytes : "", p->log.count + 1);
    return SUCCESS;
}

int nvrtcGetCUBINSize(const program *p, size_t *bytes)
{
    *bytes = sizeof(image_header) + p->object.count;
    return SUCCESS;
}

int nvrtcGetCUBIN(const program *p, char *image)
{
    memcpy(image, &(image_header){IMAGE_MAGIC, p->object.count}, sizeof(image_header));
    memcpy(image + sizeof(image_header), p->object.bytes, p->object.count);
    return SUCCESS;
}

int nvrtcGetPTXSize(const program *p, size_t *bytes) __attribute__((alias("nvrtcGetCUBINSize")));
int nvrtcGetPTX(const program *p, char *image) __attribute__((alias("nvrtcGetCUBIN")));

int nvrtcGetNumSupportedArchs(int *count)
{
    *count = 1;
    return SUCCESS;
}

int nvrtcGetSupportedArchs(int *capabilities)
{
    *capabilities = 80;
    return SUCCESS;
}

int nvrtcVersion(int *major, int *minor)
{
    const char *posed = getenv("MOCK_NVRTC_MAJOR");
    *major = posed ? (int)strtol(posed, NULL, 10) : 13;
    *minor = 0;
    return SUCCESS;
}

#pragma GCC visibility pop

#include "libfft/runtime/calibration_file.h"

#include "libfft/base/integer.h"
#include "libfft/base/lines.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define HEADING "libfft calibration "
enum { FORMAT_VERSION = 1, MAX_LINE_BYTES = 1024, MAX_LINES = 4096, MAX_CALIBRATED_DEVICES = 16 };

bool calibration_folder(char folder[PATH_BYTES])
{
    static const struct {
        const char *variable, *below;
    } places[] = {{"LIBFFT_CALIBRATION_DIR", ""},
                  {"XDG_CONFIG_HOME", "/libfft"},
                  {"APPDATA", "/libfft"},
                  {"HOME", "/.config/libfft"}};
    for (int i = 0; i < COUNT_OF(places); i++) {
        char room[PATH_BYTES];
        const char *value = path_variable(places[i].variable, room);
        if (value && (*value || i == 0))
            return *value && snprintf(folder, PATH_BYTES, "%s%s", value, places[i].below) < PATH_BYTES;
    }
    return false;
}

/* A device's name as a file and its name hold it: small letters and digits, with a hyphen for all else. */
typedef struct {
    char chars[sizeof((device_info *)0)->name + 16];
} plain_name;

static plain_name plain_name_of(const char *driver, const char *name)
{
    plain_name whole, plain = {{0}};
    snprintf(whole.chars, sizeof whole.chars, "%s %s", driver, name);
    size_t length = 0;
    bool is_apart = false;
    for (const char *at = whole.chars; *at; at++) {
        char c = small_letter(*at);
        bool is_kept = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
        if (is_kept && is_apart && length > 0)
            plain.chars[length++] = '-';
        if (is_kept)
            plain.chars[length++] = c;
        is_apart = !is_kept;
    }
    return plain;
}

static plain_name name_of(const device_info *device)
{
    return plain_name_of(device->driver->name, device->name);
}

bool calibration_path(char path[PATH_BYTES], const char *folder, const device_info *device)
{
    return snprintf(path, PATH_BYTES, "%s/%.200s.txt", folder, name_of(device).chars) < PATH_BYTES;
}

void calibration_print(text *to, const calibration *c, const device_info *device)
{
    enum { DIGITS = 6 };
    text_append(to, HEADING "%d\ndevice %s\nfamily %s\n", FORMAT_VERSION, name_of(device).chars,
                c->family.name);
    const family_constant *constant;
    for (int i = 0; (constant = family_constant_at(i)); i++) {
        double value = calibration_value(c, constant);
        if (constant->kind == CONSTANT_COUNTED)
            text_append(to, "%s %d\n", constant->name, (int)value);
        else
            text_append(to, "%s %s\n", constant->name, real_text_of(value, DIGITS).chars);
    }
    text_append(to, "end\n");
}

typedef struct {
    line_reader lines;
    const device_info *device;
    calibration *made;
    enum { AT_HEADING, AT_DEVICE, AT_FAMILY, AT_CONSTANTS, AT_END } at;
} reader;

static fft_status read_heading(const reader *r, const char *line)
{
    long version = number_after(HEADING, line);
    if (version < 1)
        return refuse_line(&r->lines, "expected \"" HEADING "1\", in ASCII, ended by LF or CRLF");
    if (version > FORMAT_VERSION)
        return FAIL(FFT_ERROR_UNSUPPORTED,
                    "%s is a calibration of version %ld, and this libfft reads up to %d", r->lines.path,
                    version, FORMAT_VERSION);
    return FFT_OK;
}

static fft_status read_device(const reader *r, const char *name)
{
    plain_name own = name_of(r->device);
    if (strcmp(name, own.chars) == 0)
        return FFT_OK;
    return FAIL(FFT_ERROR_IO, "%s is for the device %.200s, and this is %s", r->lines.path, name, own.chars);
}

/* Any GPU can do without its family's abilities, but none may claim another's. */
static fft_status read_family(const reader *r, const char *name)
{
    const device_family *own = r->device->limits.family;
    bool is_cautious = r->device->kind != DEVICE_CPU && strcmp(name, cautious_family.name) == 0;
    if (!is_cautious && strcmp(name, own->name) != 0)
        return FAIL(FFT_ERROR_IO, "%s is for the family %.200s, and this device is of %s", r->lines.path,
                    name, own->name);
    calibration_begin(r->made, is_cautious ? &cautious_family : own);
    return FFT_OK;
}

/* A name that we do not know comes from a later release, whose other constants still serve. */
static fft_status read_constant(const reader *r, const char *name, const char *number)
{
    const family_constant *constant = family_constant_named(name);
    double value;
    if (!real_from_text(&value, number))
        return refuse_line(&r->lines, "expected a name and a number, such as 1.5e9");
    if (!constant)
        trace("%s, line %ld: passing over the unknown constant %s", r->lines.path, r->lines.number, name);
    else if (!calibration_set(r->made, constant, value))
        return FAIL(FFT_ERROR_IO, "%s, line %ld: %s must be a %snumber from %g to %g", r->lines.path,
                    r->lines.number, name, constant->kind == CONSTANT_COUNTED ? "whole " : "",
                    constant->least, constant->most);
    return FFT_OK;
}

static fft_status read_line(void *context, char *line)
{
    reader *r = context;
    if (r->lines.number > MAX_LINES)
        return refuse_line(&r->lines, "a calibration is not this long");
    line += strspn(line, " \t");
    if (*line == '#')
        return FFT_OK;
    for (char *c = line; *c; c++)
        *c = small_letter(*c);
    if (r->at == AT_HEADING) {
        r->at++;
        return read_heading(r, line);
    }

    char *name_end = line + strcspn(line, " \t");
    const char *value = name_end + strspn(name_end, " \t");
    *name_end = '\0';
    if (r->at == AT_END)
        return refuse_line(&r->lines, "there is more after the end");
    if (r->at == AT_CONSTANTS && strcmp(line, "end") != 0)
        return read_constant(r, line, value);
    switch (r->at++) {
    case AT_DEVICE:
        return strcmp(line, "device") ? refuse_line(&r->lines, "expected the device") : read_device(r, value);
    case AT_FAMILY:
        return strcmp(line, "family") ? refuse_line(&r->lines, "expected the family") : read_family(r, value);
    default: return FFT_OK;
    }
}

fft_status calibration_read(calibration *c, const char *path, const device_info *device)
{
    char room[MAX_LINE_BYTES];
    reader r = {
        .lines = {.path = path, .room = room, .room_bytes = sizeof room}, .device = device, .made = c};
    fft_status status = lines_read(&r.lines, read_line, &r);
    if (status == FFT_OK && r.at != AT_END)
        return FAIL(FFT_ERROR_IO, "%s is %s", path,
                    r.at == AT_HEADING ? "empty" : "cut short: it has no end");
    if (status == FFT_OK && !calibration_is_consistent(c))
        return FAIL(FFT_ERROR_IO, "%s has values that contradict each other", path);
    return status;
}

static bool load(calibration *c, const device_info *device)
{
    char folder[PATH_BYTES], path[PATH_BYTES];
    if (!calibration_folder(folder) || !calibration_path(path, folder, device) ||
        (!file_facts_at(&(file_facts){0}, USER_PATH, path) && errno == ENOENT))
        return false;
    /* The thread's message may be that of a failure which its caller has yet to see. */
    char earlier_message[ERROR_MESSAGE_BYTES];
    snprintf(earlier_message, sizeof earlier_message, "%s", error_message());
    bool is_read = calibration_read(c, path, device) == FFT_OK;
    trace(is_read ? "using the calibration %s" : "ignoring a calibration: %s",
          is_read ? path : error_message());
    error_record("%s", earlier_message);
    return is_read;
}

/* Plans point to an entry's family, so entries never change or go. */
void calibration_apply(device_info *device)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct known_device {
        plain_name name;
        const device_family *built_in; /* NULL in a free entry */
        bool is_calibrated;
        calibration calibration;
    } known[MAX_CALIBRATED_DEVICES];

    plain_name name = name_of(device);
    const device_family *built_in = device->limits.family;
    pthread_mutex_lock(&lock);
    struct known_device *entry = known, *end = known + COUNT_OF(known);
    while (entry < end && entry->built_in &&
           (entry->built_in != built_in || strcmp(entry->name.chars, name.chars) != 0))
        entry++;
    if (entry < end && !entry->built_in) {
        entry->name = name;
        entry->built_in = built_in;
        entry->is_calibrated = load(&entry->calibration, device);
    }
    pthread_mutex_unlock(&lock);
    if (entry < end && entry->is_calibrated)
        device_set_family(device, &entry->calibration.family);
}

/* Keeps a list of devices for each driver, and picks one by index, name or merit. */
#include "libfft/runtime/devices.h"

#include "libfft/base/error.h"
#include "libfft/base/text.h"
#include "libfft/runtime/calibration_file.h"
#include "libfft/runtime/fork_guard.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 64, MAX_INDEX_DIGITS = 2 };

/* Entries are only ever added, so a listed device can be read without the lock. */
typedef struct {
    const device_driver *driver;
    int count;
    bool is_complete; /* no failure has hidden a device */
    device_info devices[MAX_DEVICES];
    context_handle contexts[MAX_DEVICES];
} device_list;

/* It is held while a driver starts, because some cannot start from two threads at once. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The lock must be held. */
static device_list *list_of(const device_driver *driver)
{
    static device_list lists[MAX_DRIVERS];
    device_list *list = lists;
    while (list->driver && list->driver != driver)
        list++;
    list->driver = driver;
    return list;
}

static bool is_listed(const device_list *list, device_handle id)
{
    for (int i = 0; i < list->count; i++)
        if (list->devices[i].id == id)
            return true;
    return false;
}

fft_status device_describe(device_info *device, const device_driver *driver, device_handle id)
{
    fft_status status = driver->describe_device(device, id);
    if (status == FFT_OK)
        calibration_apply(device);
    return status;
}

/* One broken device does not hide the others. A failure leaves its message. */
static void add_missing_devices(device_list *list)
{
    device_handle ids[MAX_DEVICES];
    int count;
    list->is_complete = list->driver->list_devices(ids, MAX_DEVICES, &count) == FFT_OK;
    for (int i = 0; i < count && list->count < MAX_DEVICES; i++) {
        if (is_listed(list, ids[i]))
            continue;
        if (device_describe(&list->devices[list->count], list->driver, ids[i]) == FFT_OK) {
            list->count++;
        } else {
            trace("leaving a device out: %s", error_message());
            list->is_complete = false;
        }
    }
}

/* Gives at least one device, or fails. A failure may be temporary, so the next call asks the driver again. */
static fft_status list_devices(const device_driver *driver, const device_info **devices, int *count)
{
    fft_status status = enter_driver(driver);
    if (status != FFT_OK)
        return status;
    pthread_mutex_lock(&lock);
    device_list *list = list_of(driver);
    if (list->count == 0 || !list->is_complete)
        add_missing_devices(list);
    *devices = list->devices;
    *count = list->count;
    bool is_complete = list->is_complete;
    pthread_mutex_unlock(&lock);

    if (*count > 0)
        return FFT_OK;
    if (!is_complete)
        return FAIL(FFT_ERROR_NO_DEVICE, "no %s device can be used: %s", driver->name, error_message());
    return FAIL(FFT_ERROR_NO_DEVICE, "there is no %s device; %s", driver->name,
                driver->advice_without_device);
}

const device_info *device_at(const device_driver *driver, int index)
{
    const device_info *devices;
    int count;
    if (index < 0 || list_devices(driver, &devices, &count) != FFT_OK || index >= count)
        return NULL;
    return &devices[index];
}

/* The first of these criteria on which two devices differ decides. */
static bool is_better(const device_info *a, const device_info *b, fft_precision precision)
{
    if (a->is_available != b->is_available)
        return a->is_available;
    if (precision == FFT_F64 && a->limits.has_fp64 != b->limits.has_fp64)
        return a->limits.has_fp64;
    if (a->kind != b->kind)
        return a->kind > b->kind;
    if (a->has_own_memory != b->has_own_memory)
        return a->has_own_memory;
    return a->limits.compute_units > b->limits.compute_units;
}

const char *device_named(const char *wanted)
{
    if (!wanted || !*wanted)
        wanted = getenv("LIBFFT_DEVICE");
    return wanted ? wanted : "";
}

bool is_device_index(const char *wanted)
{
    size_t digits = strspn(wanted, "0123456789");
    return digits > 0 && digits <= MAX_INDEX_DIGITS && wanted[digits] == '\0';
}

static bool is_wanted(const device_info *device, int index, const char *wanted)
{
    if (is_device_index(wanted))
        return strtol(wanted, NULL, 10) == index;
    return find_in_any_case(device->name, wanted) != NULL;
}

fft_status device_find(const device_info **found, const device_driver *driver, const char *wanted,
                       fft_precision precision)
{
    *found = NULL;
    const device_info *devices;
    int count;
    fft_status status = list_devices(driver, &devices, &count);
    if (status != FFT_OK)
        return status;

    bool is_from_environment = !wanted || !*wanted;
    wanted = device_named(wanted);
    /* A name means the same device whatever the problem. */
    if (*wanted)
        precision = FFT_F32;
    for (int i = 0; i < count; i++)
        if (is_wanted(&devices[i], i, wanted) && (!*found || is_better(&devices[i], *found, precision)))
            *found = &devices[i];
    if (*found)
        return FFT_OK;

    error_record("no %s device matches \"%.200s\"%s; the devices are", driver->name, wanted,
                 is_from_environment ? " (from LIBFFT_DEVICE)" : "");
    for (int i = 0; i < count; i++)
        error_record("%s%s %d: %s", error_message(), i ? "," : "", i, devices[i].name);
    return FFT_ERROR_NO_DEVICE;
}

fft_status device_shared_context(device_context *context, const device_info *listed)
{
    const device_driver *driver = listed->driver;
    fft_status status = enter_driver(driver);
    if (status != FFT_OK)
        return status;
    pthread_mutex_lock(&lock);
    device_list *list = list_of(driver);
    context_handle *shared = &list->contexts[listed - list->devices];
    status = driver->open_context(shared, listed->id);
    *context = (device_context){driver, listed->id, *shared};
    pthread_mutex_unlock(&lock);
    return status;
}

/* Saves a program's results as JSON, with the device and driver that gave them. */
#include "examples/support/results.h"

#include "examples/support/json_file.h"

#include <err.h>
#include <stdlib.h>

enum { MAX_TEXT = 1024, DIGITS = 10 };

static const char unrepresentable[] = "a result cannot be put in JSON: it is not finite";

void results_check(const char *path)
{
    if (path)
        json_file_check(path, EXIT_FAILURE);
}

void results_write(const char *path, const char *program, const struct device *device, json_t *results)
{
    if (path) {
        char driver[MAX_TEXT];
        device_ask(device->id, CL_DRIVER_VERSION, driver, sizeof driver);
        json_t *file = json_pack("{si ss so so}", "format_version", EXAMPLE_RESULTS_VERSION, "program",
                                 program, "device", json_text(device->name), "driver", json_text(driver));
        if (json_object_update(file, results) != 0)
            errx(EXIT_FAILURE, unrepresentable);
        json_file_save(path, file, DIGITS);
        json_decref(file);
    }
    json_decref(results);
}

void results_append(json_t *array, json_t *entry)
{
    if (json_array_append_new(array, entry) != 0)
        errx(EXIT_FAILURE, unrepresentable);
}

/* Replaces a file all at once, by renaming a draft: readers see all or nothing, and a failure leaves the old
 * file. A file has one draft, so holding it keeps other writers out, and killed writers leave no pile. */
#ifndef LIBFFT_BASE_DRAFT_H
#define LIBFFT_BASE_DRAFT_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#define DRAFT_SUFFIX ".libfft-draft"

typedef struct {
    int directory, descriptor;
    int error; /* of the first write that failed */
    size_t bytes;
    char target[PATH_MAX], name[PATH_MAX];
} draft;

/* `target` is relative to `directory`, as for openat. False sets errno: to EBUSY if another writer has held
 * the draft for all of `patience_ms`. */
bool draft_open(draft *d, int directory, const char *target, mode_t mode, int patience_ms);

/* A failure shows at the commit. */
void draft_write(draft *d, const void *data, size_t bytes);

/* One of these two ends a draft. A durable commit also survives a power cut. False sets errno. */
bool draft_commit(draft *d, bool is_durable);
void draft_discard(draft *d);

/* Removes a draft if its writer has died, or has not touched it for a minute. */
bool draft_remove_abandoned(int directory, const char *name);

#endif

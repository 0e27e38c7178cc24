/* Creating the draft is what excludes others. Its writer also locks it, so that they can tell when it dies;
 * where the file system has no locks, only the draft's age tells. */
#include "libfft/base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { PAUSE_MS = 5, ABANDONED_SECONDS = 60 };

static bool is_named(int descriptor, int directory, const char *name)
{
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && fstatat(directory, name, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

bool draft_remove_abandoned(int directory, const char *name)
{
    struct stat facts;
    int file = openat(directory, name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    bool is_abandoned =
        (file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0 && is_named(file, directory, name)) ||
        (fstatat(directory, name, &facts, AT_SYMLINK_NOFOLLOW) == 0 &&
         facts.st_mtime < time(NULL) - ABANDONED_SECONDS);
    bool is_removed = is_abandoned && unlinkat(directory, name, 0) == 0;
    if (file >= 0)
        close(file);
    return is_removed;
}

static bool create(draft *d, mode_t mode)
{
    d->descriptor = openat(d->directory, d->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (d->descriptor < 0)
        return false;
    /* Until it is locked, another may take it for abandoned. */
    if ((flock(d->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
        is_named(d->descriptor, d->directory, d->name))
        return true;
    close(d->descriptor);
    errno = EEXIST;
    return false;
}

bool draft_open(draft *d, int directory, const char *target, mode_t mode, int patience_ms)
{
    *d = (draft){.directory = directory};
    if (snprintf(d->name, PATH_MAX, "%s" DRAFT_SUFFIX, target) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    snprintf(d->target, PATH_MAX, "%s", target);
    for (int waited_ms = 0; !create(d, mode); waited_ms += PAUSE_MS) {
        if (errno != EEXIST)
            return false;
        if (waited_ms > patience_ms) {
            errno = EBUSY;
            return false;
        }
        if (!draft_remove_abandoned(directory, d->name))
            nanosleep(&(struct timespec){.tv_nsec = PAUSE_MS * 1000000L}, NULL);
    }
    return true;
}

void draft_write(draft *d, const void *data, size_t bytes)
{
    /* Writing past the limit would end the caller's process, with SIGXFSZ. */
    struct rlimit limit;
    d->bytes += bytes;
    if (!d->error && getrlimit(RLIMIT_FSIZE, &limit) == 0 && d->bytes > limit.rlim_cur)
        d->error = EFBIG;
    for (size_t done = 0; done < bytes && !d->error;) {
        ssize_t written = write(d->descriptor, (const char *)data + done, bytes - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            d->error = written == 0 ? ENOSPC : errno;
    }
}

bool draft_commit(draft *d, bool is_durable)
{
    /* Some file systems report errors only at a close. Closing a copy keeps the lock. */
    int copy = fcntl(d->descriptor, F_DUPFD_CLOEXEC, 0);
    if ((copy < 0 || close(copy) != 0 || (is_durable && fsync(d->descriptor) != 0)) && !d->error)
        d->error = errno;
    if (!d->error && !is_named(d->descriptor, d->directory, d->name))
        d->error = EBUSY;
    if (!d->error && renameat(d->directory, d->name, d->directory, d->target) != 0)
        d->error = errno;
    draft_discard(d);
    errno = d->error;
    return !d->error;
}

void draft_discard(draft *d)
{
    if (is_named(d->descriptor, d->directory, d->name))
        unlinkat(d->directory, d->name, 0);
    close(d->descriptor);
}

/* Writes a draft beside the file, and renames it. A file has one draft, which its writer locks: so writers
 * take turns, and the next one removes what a killed one left. */
#include "examples/support/output.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    const char *path;
    FILE *file;
    bool has_draft;
    char target[PATH_MAX], draft[PATH_MAX + sizeof ".libfft-draft"];
} current;

__attribute__((destructor)) static void remove_draft(void)
{
    if (current.has_draft)
        unlink(current.draft);
    current.has_draft = false;
}

static bool is_open_as(int descriptor, const char *path)
{
    struct stat a, b;
    return fstat(descriptor, &a) == 0 && stat(path, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static int create_draft(mode_t mode)
{
    for (;;) {
        int draft = open(current.draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        bool is_new = draft >= 0;
        if (!is_new && errno != EEXIST)
            return -1;
        if (!is_new && (draft = open(current.draft, O_RDWR | O_NOFOLLOW | O_CLOEXEC)) < 0) {
            if (errno != ENOENT)
                err(EXIT_FAILURE, "cannot take over %s", current.draft);
            continue;
        }
        flock(draft, LOCK_EX); /* some file systems have no locks */
        bool is_ours = is_open_as(draft, current.draft);
        if (is_ours && is_new)
            return draft;
        if (is_ours && unlink(current.draft) != 0)
            err(EXIT_FAILURE, "cannot remove %s", current.draft);
        close(draft);
    }
}

/* Returns -1 for what has no draft, because it is no regular file or is our own standard output. */
static int open_draft(const char *path, int exit_status)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && S_ISDIR(old.st_mode))
        errx(exit_status, "cannot write %s: it is a folder", path);
    if (exists && is_open_as(STDOUT_FILENO, path))
        return -1;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT || !*path)
        err(exit_status, "cannot write %s", path);
    if (exists && !S_ISREG(old.st_mode))
        return -1;

    /* Renaming over a link would replace the link, and leave the file that it names behind. */
    if (!realpath(path, current.target))
        snprintf(current.target, sizeof current.target, "%s", path);
    snprintf(current.draft, sizeof current.draft, "%s.libfft-draft", current.target);
    mode_t mode = exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
    int draft = create_draft(mode);
    if (draft < 0)
        err(exit_status, "cannot write %s", path);
    if (exists)
        fchmod(draft, mode); /* whatever the umask */
    current.has_draft = true;
    return draft;
}

void output_check(const char *path, int exit_status)
{
    int draft = open_draft(path, exit_status);
    remove_draft();
    if (draft >= 0)
        close(draft);
}

FILE *output_open(const char *path)
{
    int descriptor = open_draft(path, EXIT_FAILURE);
    if (descriptor < 0) {
        fflush(stdout);
        descriptor = is_open_as(STDOUT_FILENO, path) ? dup(STDOUT_FILENO) : open(path, O_WRONLY | O_CLOEXEC);
    }
    current.path = path;
    current.file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!current.file)
        err(EXIT_FAILURE, "cannot write %s", path);
    return current.file;
}

void output_close(void)
{
    /* The copy keeps the lock until the rename. */
    int copy = dup(fileno(current.file));
    if (copy < 0 || ferror(current.file) || fclose(current.file) != 0 ||
        (current.has_draft && (fsync(copy) != 0 || rename(current.draft, current.target) != 0)))
        err(EXIT_FAILURE, "cannot write %s", current.path);
    current.has_draft = false;
    close(copy);
}

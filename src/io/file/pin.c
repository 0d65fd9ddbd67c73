// The folder is held open, and Linux shows what a process holds open under /proc. That gives HDF5,
// which takes only paths, a way in too.
#include "io/file/pin.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static struct {
    Path name;
    size_t length; // of the name, without slashes at its end; 0 while nothing is pinned
    Path route;
} pinned;

Status pin_folder(const char *path) {
    if (pinned.length > 0) return STATUS_OK;
    File folder;
    TRY(file_open(&folder, path, O_PATH | O_DIRECTORY));
    pinned.name = folder.path;
    pinned.route = path_of("/proc/self/fd/%d", folder.descriptor);
    pinned.length = strlen(pinned.name.text);
    while (pinned.length > 1 && path[pinned.length - 1] == '/')
        pinned.length--;
    return STATUS_OK;
}

size_t pin_prefix(const char *path) {
    const size_t length = pinned.length;
    const bool is_inside = strncmp(path, pinned.name.text, length) == 0 &&
                           (path[length] == '/' || path[length] == '\0');
    return is_inside ? length : 0;
}

Path pin_route(const char *path) {
    const size_t prefix = pin_prefix(path);
    return prefix ? path_of("%s/.%s", pinned.route.text, path + prefix) : path_of("%s", path);
}

PinState pin_state(Path *where) {
    struct stat own, named;
    if (pinned.length == 0) return PIN_IN_PLACE;
    if (stat(pinned.route.text, &own) != 0 || own.st_nlink == 0) return PIN_DELETED;
    if (stat(pinned.name.text, &named) == 0 && named.st_dev == own.st_dev &&
        named.st_ino == own.st_ino)
        return PIN_IN_PLACE;
    return realpath(pinned.route.text, where->text) ? PIN_MOVED : PIN_DELETED;
}

Path pin_present_path(const char *path) {
    const size_t prefix = pin_prefix(path);
    Path where;
    if (!prefix || pin_state(&where) != PIN_MOVED) return path_of("%s", path);
    return path_of("%s%s", where.text, path + prefix);
}

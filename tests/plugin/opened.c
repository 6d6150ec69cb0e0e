// Preloaded, it appends the path of each file that a process opens to the file that OPENED names.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int open64(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = va_arg(rest, int);
  va_end(rest);
  int log = openat(AT_FDCWD, getenv("OPENED"), O_WRONLY | O_APPEND | O_CREAT, 0600);
  dprintf(log, "%s\n", path);
  close(log);
  return openat(AT_FDCWD, path, flags, mode);
}

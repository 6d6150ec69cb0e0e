// The memory mark of a supervised process. A thread of its own watches it, since any JavaScript thread may be busy.
#define _GNU_SOURCE
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { OUT_OF_MEMORY_STATUS = 86, MEMORY_CHECK_MICROSECONDS = 50000 };
static _Atomic double memory_mark;

// The next number in a file, or 0 at its end. A recent compiler's fscanf would need a recent glibc.
static long next_number(FILE *file) {
  long number = 0;
  for (int digit; (digit = fgetc(file)) >= '0' && digit <= '9';) number = 10 * number + digit - '0';
  return number;
}

// Children share their libraries, which would otherwise count once for each.
static double resident_bytes(long pid, int with_shared) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%ld/statm", pid);
  FILE *file = fopen(path, "re");
  if (!file) return 0;
  next_number(file);
  long pages = next_number(file);
  if (!with_shared) pages -= next_number(file);
  fclose(file);
  return (double)pages * sysconf(_SC_PAGESIZE);
}

// Until it starts its own program, a child shows all of its parent's memory.
static int runs_another_program(long pid) {
  char path[64], own[PATH_MAX] = "", other[PATH_MAX] = "";
  snprintf(path, sizeof path, "/proc/%ld/exe", pid);
  return readlink("/proc/self/exe", own, PATH_MAX - 1) > 0 && readlink(path, other, PATH_MAX - 1) > 0 &&
         strcmp(own, other) != 0;
}

// Such as ffmpeg. Each thread lists the children that it started.
static double resident_bytes_of_children(void) {
  double bytes = 0;
  glob_t lists;
  if (glob("/proc/self/task/*/children", GLOB_NOSORT, NULL, &lists)) return 0;
  for (size_t i = 0; i < lists.gl_pathc; i++) {
    FILE *list = fopen(lists.gl_pathv[i], "re");
    if (!list) continue;
    for (long pid; (pid = next_number(list)) > 0;) bytes += runs_another_program(pid) ? resident_bytes(pid, 0) : 0;
    fclose(list);
  }
  globfree(&lists);
  return bytes;
}

static void *watch_memory(void *unused) {
  (void)unused;
  while (resident_bytes(getpid(), 1) + resident_bytes_of_children() <= memory_mark) usleep(MEMORY_CHECK_MICROSECONDS);
  _exit(OUT_OF_MEMORY_STATUS);
}

static void start_watching_memory(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, watch_memory, NULL);
}

// From now on, the process ends once it and its children hold more than this.
void backlot_limit_memory(double bytes) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  memory_mark = bytes;
  pthread_once(&once, start_watching_memory);
}

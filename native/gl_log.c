// Appends what the driver says through GL's debug output to the file that BACKLOT_GL_LOG names. It is in C because a
// driver may call from threads of its own. Each message is one write, so threads and processes can share the file.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_once_t gl_log_once = PTHREAD_ONCE_INIT;
static int gl_log = -1;

static void open_gl_log(void) {
  const char *path = getenv("BACKLOT_GL_LOG");
  if (!path || !*path) return;
  gl_log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (gl_log < 0) fprintf(stderr, "backlot: BACKLOT_GL_LOG cannot be written: %s: %m\n", path);
}

bool backlot_has_gl_log(void) {
  pthread_once(&gl_log_once, open_gl_log);
  return gl_log >= 0;
}

static const char *debug_word(unsigned value) {
  switch (value) {
    case 0x8246: return "api";
    case 0x8248: return "compiler";
    case 0x824C: return "error";
    case 0x824D: return "deprecated";
    case 0x824E: return "undefined";
    case 0x824F: return "portability";
    case 0x8250: return "performance";
    case 0x826B: return "note";
    case 0x9146: return "high";
    case 0x9147: return "medium";
    case 0x9148: return "low";
    default: return "other";
  }
}

static void log_message(unsigned source, unsigned type, unsigned id, unsigned severity, int length, const char *text,
                        const void *unused) {
  (void)id, (void)length, (void)unused;
  char *line;
  int bytes = asprintf(&line, "%s %s %s: %s", debug_word(source), debug_word(type), debug_word(severity), text);
  if (bytes < 0) return;
  for (int i = 0; i < bytes; i++) {
    if (line[i] == '\n') line[i] = ' ';
  }
  line[bytes] = '\n';
  if (write(gl_log, line, bytes + 1) < 0) perror("backlot: BACKLOT_GL_LOG");
  free(line);
}

// What to give glDebugMessageCallback, or NULL if no log is kept.
void *backlot_gl_log_callback(void) { return backlot_has_gl_log() ? log_message : NULL; }

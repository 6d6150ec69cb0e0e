// Stands in for libEGL.so.1 and libcuda.so.1: three cards, which CUDA numbers in the opposite order to EGL.
// Every byte of the UUID of EGL's card n is 0xa0 + n. Nothing can be drawn on them.
// MOCK_SOFTWARE lists the cards that turn out to be llvmpipe, and MOCK_CUDA_ERROR is what starting CUDA gives.
// MOCK_FAULT is what is wrong with the cards in MOCK_FAULTY, by default all: display, old, memory, sharing, binding, or
// the safeguards that they refuse. MOCK_VENDOR makes them another maker's, and MOCK_ERRNO is what their nodes give.
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CARDS = 3, UUID_BYTES = 16, NO_DEVICE = 100 };
enum { NOT_INITIALIZED = 0x3001, BAD_ALLOC = 0x3003, BAD_ATTRIBUTE = 0x3004, BAD_MATCH = 0x3009, NONE = 0x3038 };
enum { VENDOR = 0x3053, EXTENSIONS = 0x3055, MAJOR = 0x3098, ROBUST = 0x31B2, RESET = 0x31BD, VERSION = 0x1F02 };

static unsigned list(int most, intptr_t *devices, int *count) {
  for (*count = 0; *count < CARDS && *count < most; ++*count) devices[*count] = *count;
  return 1;
}
static const char *device_string(intptr_t card, int name) {
  static char node[32];
  if (name == VENDOR) return getenv("MOCK_VENDOR");
  if (name != EXTENSIONS) return sprintf(node, "/dev/dri/renderD%d", 128 + (int)card), node;
  if (getenv("MOCK_VENDOR")) return "EGL_EXT_device_drm_render_node EGL_EXT_device_query_name";
  return "EGL_NV_device_cuda EGL_EXT_device_persistent_id";
}
// This knows nothing of CUDA_VISIBLE_DEVICES.
static unsigned attribute(intptr_t card, int name, intptr_t *value) { return *value = CARDS - 1 - card, 1; }
static unsigned uuid(intptr_t card, int name, int bytes, void *value) { return memset(value, 0xa0 + card, bytes), 1; }

static intptr_t opened;
static intptr_t display(unsigned platform, intptr_t card) { return opened = card, card + 1; }
static intptr_t succeed(void) { return 1; }
static int is_listed(const char *cards) { return strchr(cards, '0' + opened) != NULL; }
static int has_fault(const char *fault) {
  return is_listed(getenv("MOCK_FAULTY") ?: "012") && strstr(getenv("MOCK_FAULT") ?: "", fault);
}

static int last_error;
static intptr_t fail(int error) { return last_error = error, 0; }
static int get_error(void) { return last_error; }
static intptr_t initialize(void) { return has_fault("display") ? fail(NOT_INITIALIZED) : 1; }
static intptr_t make_current(void) { return has_fault("binding") ? fail(BAD_MATCH) : 1; }

// A context is 1, plus 2 with robust access, plus 4 with notice of resets. Those that share must agree.
static intptr_t context;
static intptr_t create_context(void *display, void *config, intptr_t shared, const int *attributes) {
  context = 1;
  for (; attributes && *attributes != NONE; attributes += 2) {
    if (*attributes == MAJOR && attributes[1] > 3 && has_fault("old")) return fail(BAD_MATCH);
    if (*attributes == ROBUST) context |= 2;
    if (*attributes == RESET) context |= 4;
  }
  if ((context & 2 && has_fault("robust")) || (context & 4 && has_fault("reset"))) return fail(BAD_ATTRIBUTE);
  if (shared && (shared != context || has_fault("sharing"))) return fail(BAD_MATCH);
  return has_fault("memory") ? fail(BAD_ALLOC) : context;
}

// The version tells which safeguards the last context had.
static const char *gl_string(int name) {
  static const char *const versions[] = {"4.6", "4.6 robust", "4.6 reset", "4.6 robust reset"};
  if (name == VERSION) return has_fault("old") ? "3.3 Mock" : versions[context >> 1];
  return is_listed(getenv("MOCK_SOFTWARE") ?: "") ? "llvmpipe" : "card";
}

// Preloaded, it answers for the cards' nodes, so that this machine's own do not matter.
int access(const char *path, int mode) {
  if (!strstr(path, "/dev/dri/") && !strstr(path, "/dev/nvidia")) return faccessat(AT_FDCWD, path, mode, 0);
  errno = atoi(getenv("MOCK_ERRNO") ?: "0");
  return errno ? -1 : 0;
}

void *eglGetProcAddress(const char *name) {
  if (!strcmp(name, "eglGetPlatformDisplayEXT")) return display;
  if (!strcmp(name, "glGetString")) return gl_string;
  if (!strcmp(name, "eglInitialize")) return initialize;
  if (!strcmp(name, "eglCreateContext")) return create_context;
  if (!strcmp(name, "eglMakeCurrent")) return make_current;
  if (!strcmp(name, "eglGetError")) return get_error;
  if (!strcmp(name, "eglQueryDevicesEXT")) return list;
  if (!strcmp(name, "eglQueryDeviceStringEXT")) return device_string;
  if (!strcmp(name, "eglQueryDeviceAttribEXT")) return attribute;
  return strcmp(name, "eglQueryDeviceBinaryEXT") ? (void *)succeed : uuid;
}

// One digit for each card, with commas between.
static const char *visible(void) { return getenv("CUDA_VISIBLE_DEVICES") ?: "0,1,2"; }

int cuInit(unsigned flags) { return atoi(getenv("MOCK_CUDA_ERROR") ?: "0") ?: *visible() ? 0 : NO_DEVICE; }
int cuDeviceGetCount(int *count) { return *count = (strlen(visible()) + 1) / 2, 0; }
int cuDeviceGet(int *card, int ordinal) { return *card = CARDS - 1 - (visible()[2 * ordinal] - '0'), 0; }
int cuDeviceGetUuid(void *value, int card) { return memset(value, 0xa0 + card, UUID_BYTES), 0; }

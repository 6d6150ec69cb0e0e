// Stands in for libEGL.so.1 and libcuda.so.1: three cards, which CUDA numbers in the opposite order to EGL.
// Every byte of the UUID of EGL's card n is 0xa0 + n. Nothing can be drawn on them.
// MOCK_SOFTWARE lists the cards that turn out to be llvmpipe, and MOCK_CUDA_ERROR is what starting CUDA gives.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CARDS = 3, UUID_BYTES = 16, NO_DEVICE = 100 };

static unsigned list(int most, intptr_t *devices, int *count) {
  for (*count = 0; *count < CARDS && *count < most; ++*count) devices[*count] = *count;
  return 1;
}
static const char *extensions(void) { return "EGL_NV_device_cuda EGL_EXT_device_persistent_id"; }
// This knows nothing of CUDA_VISIBLE_DEVICES.
static unsigned attribute(intptr_t card, int name, intptr_t *value) { return *value = CARDS - 1 - card, 1; }
static unsigned uuid(intptr_t card, int name, int bytes, void *value) { return memset(value, 0xa0 + card, bytes), 1; }

static intptr_t opened;
static intptr_t display(unsigned platform, intptr_t card) { return opened = card, card + 1; }
static intptr_t succeed(void) { return 1; }
static const char *name_of(void) { return strchr(getenv("MOCK_SOFTWARE") ?: "", '0' + opened) ? "llvmpipe" : "card"; }

void *eglGetProcAddress(const char *name) {
  if (!strcmp(name, "eglGetPlatformDisplayEXT")) return display;
  if (!strcmp(name, "glGetString")) return name_of;
  if (!strcmp(name, "eglQueryDevicesEXT")) return list;
  if (!strcmp(name, "eglQueryDeviceStringEXT")) return extensions;
  if (!strcmp(name, "eglQueryDeviceAttribEXT")) return attribute;
  return strcmp(name, "eglQueryDeviceBinaryEXT") ? (void *)succeed : uuid;
}

// One digit for each card, with commas between.
static const char *visible(void) { return getenv("CUDA_VISIBLE_DEVICES") ?: "0,1,2"; }

int cuInit(unsigned flags) { return atoi(getenv("MOCK_CUDA_ERROR") ?: "0") ?: *visible() ? 0 : NO_DEVICE; }
int cuDeviceGetCount(int *count) { return *count = (strlen(visible()) + 1) / 2, 0; }
int cuDeviceGet(int *card, int ordinal) { return *card = CARDS - 1 - (visible()[2 * ordinal] - '0'), 0; }
int cuDeviceGetUuid(void *value, int card) { return memset(value, 0xa0 + card, UUID_BYTES), 0; }

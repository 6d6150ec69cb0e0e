// The part of Backlot that must be C: EGL devices, groups of shared contexts, window surfaces, fences, a lock for
// the driver, and a guard on process exit. Every thread of the process shares this state. libEGL is opened at run time
// and its few types are declared here, so building needs only a C compiler, and a missing driver is a message rather
// than a link error.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  EGL_WINDOW_BIT = 0x0004,
  EGL_OPENGL_BIT = 0x0008,
  EGL_BUFFER_SIZE = 0x3020,
  EGL_SURFACE_TYPE = 0x3033,
  EGL_NONE = 0x3038,
  EGL_RENDERABLE_TYPE = 0x3040,
  EGL_VENDOR = 0x3053,
  EGL_EXTENSIONS = 0x3055,
  EGL_CONTEXT_MAJOR_VERSION = 0x3098,
  EGL_OPENGL_API = 0x30A2,
  EGL_TIMEOUT_EXPIRED = 0x30F5,
  EGL_CONDITION_SATISFIED = 0x30F6,
  EGL_SYNC_FENCE = 0x30F9,
  EGL_CONTEXT_MINOR_VERSION = 0x30FB,
  EGL_CONTEXT_OPENGL_PROFILE_MASK = 0x30FD,
  EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT = 1,
  EGL_PLATFORM_DEVICE_EXT = 0x313F,
  EGL_CONTEXT_OPENGL_DEBUG = 0x31B0,
  EGL_CONTEXT_OPENGL_ROBUST_ACCESS = 0x31B2,
  EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY = 0x31BD,
  EGL_LOSE_CONTEXT_ON_RESET = 0x31BF,
  EGL_PLATFORM_X11_KHR = 0x31D5,
  EGL_DRM_DEVICE_FILE_EXT = 0x3233,
  EGL_CUDA_DEVICE_NV = 0x323A,
  EGL_DEVICE_UUID_EXT = 0x335C,
  EGL_DRM_RENDER_NODE_FILE_EXT = 0x3377,
  GL_RENDERER = 0x1F01,
  GL_VERSION = 0x1F02,
};

enum { MAX_DEVICES = 64, MAX_CONTEXTS = 32, MAX_CONFIGS = 64, TEXT_BYTES = 256, UUID_BYTES = 16 };
enum { FENCE_SIGNALLED, FENCE_TIMED_OUT, FENCE_FAILED, FENCE_UNKNOWN };
enum { STEP_DISPLAY, STEP_CONTEXT, STEP_SHARING, STEP_BINDING };
enum { WITH_ROBUST_ACCESS = 1, WITH_RESET_NOTICE = 2 };

// Return type, name and parameters of each driver function in use.
#define DRIVER_FUNCTIONS(X) \
  X(unsigned, eglQueryDevicesEXT, int32_t, void **, int32_t *) \
  X(const char *, eglQueryDeviceStringEXT, void *, int32_t) \
  X(unsigned, eglQueryDeviceAttribEXT, void *, int32_t, intptr_t *) \
  X(unsigned, eglQueryDeviceBinaryEXT, void *, int32_t, int32_t, void *, int32_t *) \
  X(void *, eglGetPlatformDisplayEXT, unsigned, void *, const int32_t *) \
  X(unsigned, eglInitialize, void *, int32_t *, int32_t *) \
  X(unsigned, eglBindAPI, unsigned) \
  X(void *, eglCreateContext, void *, void *, void *, const int32_t *) \
  X(unsigned, eglDestroyContext, void *, void *) \
  X(unsigned, eglMakeCurrent, void *, void *, void *, void *) \
  X(void *, eglCreateSync, void *, unsigned, const intptr_t *) \
  X(int32_t, eglClientWaitSync, void *, void *, int32_t, uint64_t) \
  X(unsigned, eglDestroySync, void *, void *) \
  X(unsigned, eglChooseConfig, void *, const int32_t *, void **, int32_t, int32_t *) \
  X(void *, eglCreateWindowSurface, void *, void *, unsigned long, const int32_t *) \
  X(unsigned, eglDestroySurface, void *, void *) \
  X(unsigned, eglSwapInterval, void *, int32_t) \
  X(unsigned, eglSwapBuffers, void *, void *) \
  X(int32_t, eglGetError, void) \
  X(const char *, glGetString, unsigned) \
  X(void, glFlush, void)

#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);
DRIVER_FUNCTIONS(DECLARE)

typedef struct Fence {
  uint32_t id;
  void *sync;
  struct Fence *next;
} Fence;

// One renderer's contexts. Fences are known to TypeScript by id, so a wrong one is an error and never a wild pointer.
typedef struct {
  void *display;
  int context_count;
  void *contexts[MAX_CONTEXTS];
  // A window, and the one context that draws into it.
  void *surface;
  int surface_context;
  char renderer[TEXT_BYTES], version[TEXT_BYTES];
  pthread_mutex_t fence_lock;
  uint32_t last_fence_id;
  Fence *fences;
} Group;

// Why a group could not be made. The version is the best that the device has, if it refused the one that is needed.
typedef struct {
  int32_t step, egl_error;
  char version[TEXT_BYTES];
} Failure;

static pthread_once_t egl_once = PTHREAD_ONCE_INIT, guard_once = PTHREAD_ONCE_INIT;
static pthread_mutex_t creation_lock = PTHREAD_MUTEX_INITIALIZER;
static int32_t device_count = -1;
static void *devices[MAX_DEVICES];

// The driver's exit handlers free state that a Worker may still be compiling a shader with, which crashes.
// Handlers run last registered first, so this one ends the process before they do.
static void exit_at_once(int status, void *unused) {
  (void)unused;
  fflush(NULL);
  _exit(status);
}

static atomic_bool is_guarded;

static void guard_exit(void) {
  is_guarded = true;
  on_exit(exit_at_once, NULL);
}

// LLVM registers more handlers as it compiles. A thread's own destructors run before any, so one renews the guard.
// Any address of the library's names it. A prebuilt shim is linked without the C runtime's own handle.
extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);

static void renew_guard(void *unused) {
  (void)unused;
  if (is_guarded) guard_exit();
}

__attribute__((constructor)) static void watch_thread(void) { __cxa_thread_atexit_impl(renew_guard, NULL, &is_guarded); }

static void load_egl(void) {
  void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_GLOBAL);
  void *(*find)(const char *) = library ? dlsym(library, "eglGetProcAddress") : NULL;
  if (!find) return;
#define LOAD(result, name, ...) name = find(#name);
  DRIVER_FUNCTIONS(LOAD)
  if (!eglQueryDevicesEXT || !eglQueryDevicesEXT(MAX_DEVICES, devices, &device_count)) device_count = 0;
}

// The number of devices, or -1 without libEGL. Call it before anything else.
int backlot_device_count(void) {
  pthread_once(&egl_once, load_egl);
  return device_count;
}

static int device_has(int device, const char *extension) {
  const char *extensions = eglQueryDeviceStringEXT(devices[device], EGL_EXTENSIONS);
  return extensions && strstr(extensions, extension);
}

int backlot_device_is_software(int device) { return device_has(device, "EGL_MESA_device_software"); }

// The device's number in CUDA's order: -1 if it has none, and -2 if it is not NVIDIA's.
int backlot_device_cuda_index(int device) {
  intptr_t index;
  if (!device_has(device, "EGL_NV_device_cuda")) return -2;
  return eglQueryDeviceAttribEXT(devices[device], EGL_CUDA_DEVICE_NV, &index) ? (int)index : -1;
}

int backlot_device_uuid(int device, uint8_t uuid[UUID_BYTES]) {
  int32_t size;
  if (!eglQueryDeviceBinaryEXT || !device_has(device, "EGL_EXT_device_persistent_id")) return 0;
  return eglQueryDeviceBinaryEXT(devices[device], EGL_DEVICE_UUID_EXT, UUID_BYTES, uuid, &size) != 0;
}

// The file through which the device is reached, or NULL.
const char *backlot_device_node(int device) {
  const char *node = NULL;
  if (device_has(device, "EGL_EXT_device_drm_render_node")) {
    node = eglQueryDeviceStringEXT(devices[device], EGL_DRM_RENDER_NODE_FILE_EXT);
  }
  if (node || !device_has(device, "EGL_EXT_device_drm")) return node;
  return eglQueryDeviceStringEXT(devices[device], EGL_DRM_DEVICE_FILE_EXT);
}

const char *backlot_device_vendor(int device) {
  return device_has(device, "EGL_EXT_device_query_name") ? eglQueryDeviceStringEXT(devices[device], EGL_VENDOR) : NULL;
}

// The errno that opening a file to read and write would give, or 0.
int backlot_access_error(const char *path) { return access(path, R_OK | W_OK) ? errno : 0; }

// A display stays open for the life of the process: eglTerminate would break every other renderer on it.
// A device's display has no windows, so a group that wants one is made on X11's. EGL gives the same display each time.
static void *open_display(int device, void *x11) {
  void *display = x11 ? eglGetPlatformDisplayEXT(EGL_PLATFORM_X11_KHR, x11, NULL)
                      : eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[device], NULL);
  return display && eglInitialize(display, NULL, NULL) ? display : NULL;
}

// Makes one of the group's contexts current on the calling thread; -1 releases the current one.
int backlot_group_bind(Group *group, int index) {
  eglBindAPI(EGL_OPENGL_API);
  void *surface = index == group->surface_context ? group->surface : NULL;
  return eglMakeCurrent(group->display, surface, surface, index < 0 ? NULL : group->contexts[index]) != 0;
}

// No thread may have one of the contexts current, or be waiting on one of the fences.
void backlot_group_destroy(Group *group) {
  for (Fence *fence = group->fences, *next; fence; fence = next) {
    next = fence->next;
    eglDestroySync(group->display, fence->sync);
    free(fence);
  }
  if (group->surface) eglDestroySurface(group->display, group->surface);
  while (group->context_count > 0) eglDestroyContext(group->display, group->contexts[--group->context_count]);
  pthread_mutex_destroy(&group->fence_lock);
  free(group);
  // A context's megabytes were taken from the heaps of several threads, which would each keep their share.
  malloc_trim(0);
}

bool backlot_has_gl_log(void);

// Adds a context that shares with the group's first. A safeguard that is not wanted is not named at all, since a driver
// may refuse the very attribute.
static bool add_context(Group *group, int safeguards) {
  int32_t attributes[16] = {
    EGL_CONTEXT_MAJOR_VERSION, 4,
    EGL_CONTEXT_MINOR_VERSION, 5,
    EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
  };
  int count = 6;
  if (safeguards & WITH_ROBUST_ACCESS) {
    attributes[count++] = EGL_CONTEXT_OPENGL_ROBUST_ACCESS;
    attributes[count++] = 1;
  }
  if (safeguards & WITH_RESET_NOTICE) {
    attributes[count++] = EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY;
    attributes[count++] = EGL_LOSE_CONTEXT_ON_RESET;
  }
  if (backlot_has_gl_log()) {
    attributes[count++] = EGL_CONTEXT_OPENGL_DEBUG;
    attributes[count++] = 1;
  }
  attributes[count] = EGL_NONE;
  void *context = eglCreateContext(group->display, NULL, group->contexts[0], attributes);
  if (context) group->contexts[group->context_count++] = context;
  return context != NULL;
}

// A driver gives its newest version for any request that it can meet. Some have more in the core profile, from 3.2 on.
static void read_best_version(void *display, char version[TEXT_BYTES]) {
  static const int32_t core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
  void *context = eglCreateContext(display, NULL, NULL, core);
  if (!context) context = eglCreateContext(display, NULL, NULL, NULL);
  if (!context) return;
  if (eglMakeCurrent(display, NULL, NULL, context)) {
    snprintf(version, TEXT_BYTES, "%s", glGetString(GL_VERSION) ?: "");
    eglMakeCurrent(display, NULL, NULL, NULL);
  }
  eglDestroyContext(display, context);
}

// Leaves the first context current. Otherwise `step` says how far it came.
static bool fill_group(Group *group, int device, void *x11, int context_count, int32_t *step) {
  *step = STEP_DISPLAY;
  group->display = open_display(device, x11);
  if (!group->display) return false;

  // Robust access keeps a shader within its buffers, and a reset is reported only on request. A driver may lack either.
  *step = STEP_CONTEXT;
  if (!eglBindAPI(EGL_OPENGL_API)) return false;
  int safeguards = WITH_RESET_NOTICE | WITH_ROBUST_ACCESS;
  while (!add_context(group, safeguards)) {
    if (--safeguards < 0) return false;
  }

  // Contexts that share must agree in their safeguards.
  *step = STEP_SHARING;
  while (group->context_count < context_count) {
    if (group->context_count == MAX_CONTEXTS || !add_context(group, safeguards)) return false;
  }
  *step = STEP_BINDING;
  return backlot_group_bind(group, 0);
}

// All contexts are made here, on one thread, as NVIDIA's driver needs.
static Group *create_group(int device, void *x11, int context_count, Failure *failure) {
  Group *group = calloc(1, sizeof *group);
  if (!group) return NULL;
  pthread_mutex_init(&group->fence_lock, NULL);
  if (!fill_group(group, device, x11, context_count, &failure->step)) {
    failure->egl_error = eglGetError();
    if (failure->step == STEP_CONTEXT) read_best_version(group->display, failure->version);
    backlot_group_destroy(group);
    return NULL;
  }
  snprintf(group->renderer, TEXT_BYTES, "%s", glGetString(GL_RENDERER));
  snprintf(group->version, TEXT_BYTES, "%s", glGetString(GL_VERSION));
  backlot_group_bind(group, -1);
  pthread_once(&guard_once, guard_exit);
  return group;
}

void backlot_keep_compiled_code_close(void);
void backlot_width_before_loading(int bits, const char *cache_folder);
void backlot_width_after_loading(void);

// On failure, gives NULL and says why. On arm64, llvmpipe gets vectors of `bits` and that folder for its code.
Group *backlot_group_create(int device, void *x11, int context_count, int bits, const char *cache, Failure *failure) {
  static bool has_driver[MAX_DEVICES];
  pthread_mutex_lock(&creation_lock);
  bool may_load = x11 || !has_driver[device];
  if (may_load) backlot_width_before_loading(bits, cache);
  Group *group = create_group(device, x11, context_count, failure);
  if (may_load) backlot_width_after_loading();
  if (group && !x11) has_driver[device] = true;
  backlot_keep_compiled_code_close();
  pthread_mutex_unlock(&creation_lock);
  return group;
}

// Has one context draw into an X11 window, and makes it current. Swaps do not wait for the screen's refresh.
int backlot_group_attach_window(Group *group, int index, unsigned long window) {
  // With no channel sizes asked for, the smallest buffer comes first, which suits an ordinary window's visual.
  static const int32_t wishes[] = {
    EGL_BUFFER_SIZE, 24, EGL_SURFACE_TYPE, EGL_WINDOW_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE,
  };
  void *configs[MAX_CONFIGS];
  int32_t count = 0;
  eglChooseConfig(group->display, wishes, configs, MAX_CONFIGS, &count);
  for (int i = 0; i < count && !group->surface; i++) {
    group->surface = eglCreateWindowSurface(group->display, configs[i], window, NULL);
  }
  group->surface_context = index;
  return group->surface && backlot_group_bind(group, index) && eglSwapInterval(group->display, 0);
}

int backlot_group_swap(Group *group) { return eglSwapBuffers(group->display, group->surface) != 0; }

const char *backlot_group_renderer(Group *group) { return group->renderer; }

const char *backlot_group_version(Group *group) { return group->version; }

// Fences the current context's commands so far; gives 0 on failure.
// The flush is part of it, because another context could wait for ever on a fence that was never submitted.
uint32_t backlot_fence_insert(Group *group) {
  Fence *fence = malloc(sizeof *fence);
  if (!fence || !(fence->sync = eglCreateSync(group->display, EGL_SYNC_FENCE, NULL))) {
    free(fence);
    return 0;
  }
  glFlush();
  pthread_mutex_lock(&group->fence_lock);
  if (++group->last_fence_id == 0) group->last_fence_id = 1;
  uint32_t id = fence->id = group->last_fence_id;
  fence->next = group->fences;
  group->fences = fence;
  pthread_mutex_unlock(&group->fence_lock);
  return id;
}

static Fence *unlink_fence(Group *group, uint32_t id) {
  pthread_mutex_lock(&group->fence_lock);
  Fence **link = &group->fences;
  while (*link && (*link)->id != id) link = &(*link)->next;
  Fence *fence = *link;
  if (fence) *link = fence->next;
  pthread_mutex_unlock(&group->fence_lock);
  return fence;
}

// Needs no current context. A fence is spent once a wait on it has ended in any way but a time-out.
int backlot_fence_wait(Group *group, uint32_t id, uint32_t milliseconds) {
  Fence *fence = unlink_fence(group, id);
  if (!fence) return FENCE_UNKNOWN;
  int32_t status = eglClientWaitSync(group->display, fence->sync, 0, milliseconds * UINT64_C(1000000));
  if (status == EGL_TIMEOUT_EXPIRED) {
    pthread_mutex_lock(&group->fence_lock);
    fence->next = group->fences;
    group->fences = fence;
    pthread_mutex_unlock(&group->fence_lock);
    return FENCE_TIMED_OUT;
  }
  eglDestroySync(group->display, fence->sync);
  free(fence);
  return status == EGL_CONDITION_SATISFIED ? FENCE_SIGNALLED : FENCE_FAILED;
}

// A lock that is granted in the order of asking, so that a thread which draws without pause starves no other.
static pthread_mutex_t turn_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_changed = PTHREAD_COND_INITIALIZER;
static uint32_t next_turn, current_turn;

void backlot_turn_take(void) {
  pthread_mutex_lock(&turn_lock);
  for (uint32_t mine = next_turn++; mine != current_turn;) pthread_cond_wait(&turn_changed, &turn_lock);
  pthread_mutex_unlock(&turn_lock);
}

void backlot_turn_end(void) {
  pthread_mutex_lock(&turn_lock);
  current_turn++;
  pthread_cond_broadcast(&turn_changed);
  pthread_mutex_unlock(&turn_lock);
}

// Memory that outlives a JavaScript isolate, for native libraries that read it on threads of their own.
void *backlot_allocate(size_t bytes) { return malloc(bytes); }

void backlot_free(void *memory) { free(memory); }

// Gives the system what has been freed. Each thread's heap would otherwise keep it.
void backlot_trim(void) { malloc_trim(0); }

// The calling thread keeps its share of the processor, but no longer takes a core from the thread that wakes it.
void backlot_defer_to_waker(void) {
  if (sched_getscheduler(0) == SCHED_OTHER) sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}

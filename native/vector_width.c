// Holds llvmpipe to one width of vector, and to a cache of that width's own, for the life of the process.
// Mesa takes both from the environment, and newer versions read the width again at later compiles. Its cache does not
// tell the widths apart, and code of the wrong one draws garbage. The variables cannot stay set, since the program's
// children would inherit them. So they are set only while a driver loads, and from then on its getenv is ours.
#define _GNU_SOURCE
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __aarch64__
void backlot_redirect_import(const struct dl_phdr_info *library, const char *name, void *replacement);

enum { SETTINGS = 2 };

// Each is NAME=VALUE. They are set once, under the lock on making contexts.
static char *settings[SETTINGS];

static char *setting_named(const char *name) {
  size_t length = strlen(name);
  for (int i = 0; i < SETTINGS; i++) {
    if (!strncmp(settings[i], name, length) && settings[i][length] == '=') return settings[i] + length + 1;
  }
  return NULL;
}

static char *driver_getenv(const char *name) { return setting_named(name) ?: getenv(name); }

static char *driver_secure_getenv(const char *name) { return setting_named(name) ?: secure_getenv(name); }

// llvmpipe is in libgallium, in an older Mesa's DRI modules, and in the Vulkan driver that Zink may run on.
static int redirect_getenv(struct dl_phdr_info *library, size_t size, void *unused) {
  (void)size, (void)unused;
  const char *path = library->dlpi_name;
  if (!strstr(path, "/libgallium") && !strstr(path, "_dri.so") && !strstr(path, "/libvulkan_lvp")) return 0;
  backlot_redirect_import(library, "getenv", driver_getenv);
  backlot_redirect_import(library, "secure_getenv", driver_secure_getenv);
  return 0;
}

// Replaces the environment with a copy that starts with `count` of the settings, and has none of them otherwise.
// No copy is ever freed, since another thread may be reading it.
static void publish_environment(int count) {
  size_t length = 0;
  while (environ[length]) length++;
  char **copy = calloc(length + SETTINGS + 1, sizeof *copy);
  if (!copy) return;
  memcpy(copy, settings, count * sizeof *copy);
  for (size_t i = 0; i < length; i++) {
    if (environ[i] != settings[0] && environ[i] != settings[1]) copy[count++] = environ[i];
  }
  environ = copy;
}

// The first call decides. With an empty folder, there is no cache.
void backlot_width_before_loading(int bits, const char *cache_folder) {
  if (!settings[0]) {
    char *width, *cache = "MESA_SHADER_CACHE_DISABLE=true";
    if (*cache_folder && asprintf(&cache, "MESA_SHADER_CACHE_DIR=%s", cache_folder) < 0) return;
    if (asprintf(&width, "LP_NATIVE_VECTOR_WIDTH=%d", bits) < 0) return;
    settings[0] = width;
    settings[1] = cache;
  }
  publish_environment(SETTINGS);
}

void backlot_width_after_loading(void) {
  if (!settings[0]) return;
  dl_iterate_phdr(redirect_getenv, NULL);
  publish_environment(0);
}
#else
// On x86-64, llvmpipe takes the widest vectors that the processor has.
void backlot_width_before_loading(int bits, const char *cache_folder) { (void)bits, (void)cache_folder; }

void backlot_width_after_loading(void) {}
#endif

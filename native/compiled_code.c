// llvmpipe has LLVM compile each shader, and LLVM maps the code and its data apart, wherever the kernel has room. On
// arm64 the code can reach only 4 GiB, and LLVM does not check: a shader crashes if the two fall on either side of a
// WebAssembly memory or a large heap. So LLVM's calls to mmap are given addresses in one quiet stretch.
#define _GNU_SOURCE
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __aarch64__
// How far below the libraries the stretch lies. The kernel hands out addresses downwards from those.
static const uintptr_t STRETCH_DISTANCE = UINT64_C(1) << 37, STRETCH_BYTES = UINT64_C(1) << 31;
enum { MOST_PLACES_TRIED = 4096 };

static uintptr_t stretch;
static _Atomic uintptr_t stretch_used;

// It goes round the stretch, in which most code has been freed again by the next lap.
static void *map_in_stretch(void *hint, size_t bytes, int protection, int flags, int file, off_t offset) {
  uintptr_t page = sysconf(_SC_PAGESIZE), step = (bytes + page - 1) / page * page;
  for (int tries = 0; flags & MAP_ANONYMOUS && !(flags & MAP_FIXED) && tries < MOST_PLACES_TRIED; tries++) {
    void *wanted = (void *)(stretch + (stretch_used += step) % STRETCH_BYTES);
    void *mapped = mmap(wanted, bytes, protection, flags, file, offset);
    if (mapped == wanted || mapped == MAP_FAILED) return mapped;
    munmap(mapped, bytes);
  }
  return mmap(hint, bytes, protection, flags, file, offset);
}

void backlot_redirect_import(const struct dl_phdr_info *library, const char *name, void *replacement);

static int redirect_mmap(struct dl_phdr_info *library, size_t size, void *unused) {
  (void)size, (void)unused;
  if (!strstr(library->dlpi_name, "/libLLVM")) return 0;
  uintptr_t page = sysconf(_SC_PAGESIZE);
  if (!stretch) stretch = (library->dlpi_addr - STRETCH_DISTANCE) / page * page;
  backlot_redirect_import(library, "mmap", map_in_stretch);
  backlot_redirect_import(library, "mmap64", map_in_stretch);
  return 0;
}
#endif

// Call it once a driver is loaded, and before that compiles anything.
void backlot_keep_compiled_code_close(void) {
#ifdef __aarch64__
  dl_iterate_phdr(redirect_mmap, NULL);
#endif
}

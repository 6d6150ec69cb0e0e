// Gives one loaded library another function in place of one that it imports. The rest of the process is untouched.
#define _GNU_SOURCE
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __aarch64__
static uintptr_t dynamic_entry(const ElfW(Dyn) *entry, ElfW(Sxword) tag) {
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
  return entry->d_tag == tag ? entry->d_un.d_ptr : 0;
}

void backlot_redirect_import(const struct dl_phdr_info *library, const char *name, void *replacement) {
  const ElfW(Dyn) *dynamic = NULL;
  for (int i = 0; i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
    if (segment->p_type == PT_DYNAMIC) dynamic = (void *)(library->dlpi_addr + segment->p_vaddr);
  }
  if (!dynamic) return;
  const ElfW(Sym) *symbols = (void *)dynamic_entry(dynamic, DT_SYMTAB);
  const char *names = (void *)dynamic_entry(dynamic, DT_STRTAB);
  uintptr_t page = sysconf(_SC_PAGESIZE);
  // A library built with -fno-plt has its slots in the second table.
  static const struct { ElfW(Sxword) start, bytes; } tables[] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
  for (size_t table = 0; table < sizeof tables / sizeof *tables; table++) {
    const ElfW(Rela) *slots = (void *)dynamic_entry(dynamic, tables[table].start);
    size_t count = dynamic_entry(dynamic, tables[table].bytes) / sizeof *slots;
    for (size_t i = 0; i < count; i++) {
      uint32_t type = ELF64_R_TYPE(slots[i].r_info);
      if (type != R_AARCH64_JUMP_SLOT && type != R_AARCH64_GLOB_DAT) continue;
      if (strcmp(names + symbols[ELF64_R_SYM(slots[i].r_info)].st_name, name)) continue;
      uintptr_t slot = library->dlpi_addr + slots[i].r_offset;
      if (!mprotect((void *)(slot / page * page), page, PROT_READ | PROT_WRITE)) *(void **)slot = replacement;
    }
  }
}
#endif

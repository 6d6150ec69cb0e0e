// Preloaded into a client: it is told that it runs on a Mac, and any library of Linux's that it opens is a failure.
const { build } = Deno;
Object.defineProperty(Deno, "build", { value: { ...build, os: "darwin" } });
Deno.dlopen = (library) => {
  throw new Error(`a client opened ${library}`);
};

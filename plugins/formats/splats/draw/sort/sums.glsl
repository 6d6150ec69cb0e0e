// Running sums within a work group. Every invocation must call `sumBefore`, since it waits for the others.
layout(local_size_x = 256) in;

const uint GROUP = 256u;
shared uint running[GROUP];

// A sum stops at this, so that a view with too many overlaps cannot wrap round to a few.
uint add(uint a, uint b) {
  return min(a + b, 0x7fffffffu);
}

uint sumBefore(uint own) {
  uint lane = gl_LocalInvocationID.x;
  running[lane] = own;
  for (uint reach = 1u; reach < GROUP; reach *= 2u) {
    barrier();
    uint earlier = lane >= reach ? running[lane - reach] : 0u;
    barrier();
    running[lane] = add(running[lane], earlier);
  }
  barrier();
  return lane > 0u ? running[lane - 1u] : 0u;
}

void main() {
  playerColor = vec4(0.0);
  playerMain();
}

/** The name of the shader that a volume's material has. */
export const VOLUME_SHADER = "Volume";

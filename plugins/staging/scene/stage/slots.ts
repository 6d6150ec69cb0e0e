/** The names of the node on which a job's input stands: at its own size, or with a longest side of 1. */
export const SLOT = "{input}";
export const FITTED_SLOT = "{input:fit}";

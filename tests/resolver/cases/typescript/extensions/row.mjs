export const size = 2; // @module

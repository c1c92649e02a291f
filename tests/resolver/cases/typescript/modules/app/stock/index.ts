export { Shelf as Rack } from "./shelf.js"; // @renamed
export * from "./count";
export * as counting from "./count";

import { size } from "./row.mjs";

console.log(size);
//          ^ def module!

import * as shapes from "./shapes";

const all = { ...shapes, extra: 1 };
all.circle();
//  ^ def circle!

interface Part {
  settings: { size: number }; // @any_size
}
interface Wheel extends Part {
  settings: { size: number; spokes: number }; // @wheel_size
}

function settingsOf<T extends Part>(part: T): T["settings"] {
  const own: T["settings"] = part.settings;
  console.log(own.size);
//                ^ def any_size!
  return own;
}

function measure(wheel: Wheel) {
  return settingsOf(wheel).size;
//                         ^ def wheel_size!
}

type Limit =
  | { kind: "least"; value: number }
  | { kind: "most"; value: number }; // @most

function describe(limit: Limit) {
  if (limit.kind === "most") {
    return { highest: limit.value };
//                          ^ def most!
  }
}

function _() {} // @underscore
console.log(_);
//          ^ def underscore!

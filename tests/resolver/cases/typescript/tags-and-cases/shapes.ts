interface Circle { kind: "circle"; size: number } // @circle
interface Square { kind: "square"; size: number } // @square
interface Oval { kind: "oval" | "circle"; size: number } // @oval

function fallen(shape: Circle | Square) {
  switch (shape.kind) {
    case "circle":
      console.log(shape.size);
//                      ^ def circle!
    case "square":
      return shape.size;
//                 ^ def circle~ square~
  }
}

function parted(shape: Circle | Square) {
  switch (shape.kind) {
    case "circle": {
      break;
    }
    case "square":
      return shape.size;
//                 ^ def square!
  }
}

function shared(shape: Circle | Square | Oval) {
  if (shape.kind === "circle") {
    return shape.size;
//               ^ def circle~ oval~
  }
}

export {};

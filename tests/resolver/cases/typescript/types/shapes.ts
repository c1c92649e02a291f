interface Circle {
  kind: "circle";
  size: number; // @circle_size
}

interface Square {
  kind: "square";
  size: number; // @square_size
}

const Circle = 1;
//    ^ @value

type Resized = Omit<Square, "size"> & {
  size: string; // @resized
};

class Plan<T> {
  constructor(private readonly shapes: Map<string, T[]>) {}
  //                           ^ @property

  first(): T | undefined {
    return this.shapes.get("a")?.[0];
    //          ^ def property!
  }

  each(visit: (shape: T) => void) {}
}

function isCircle(shape: unknown): shape is Circle {
  return Boolean(Circle);
  //             ^ def value!
}

function parse(text: string): Circle;
function parse(count: number): Square;
function parse(input: any): any {} // @parse

async function measure(plan: Plan<Square>, either: Circle | Square, later: Promise<Circle>, resized: Resized) {
  plan.each(({ size }) => size); // @destructured
  plan.first()!.size;
  //            ^ def square_size!
  void (await later).size;
  //                 ^ def circle_size!
  void resized.size;
  //           ^ def resized!
  void parse(1).size;
  //   ^ def parse!
  //            ^ def square_size!

  either.size;
  //     ^ def circle_size~ square_size~
  if (isCircle(either)) {
    either.size;
    //     ^ def circle_size!
  }
  if (either.kind === "square") {
    either.size;
    //     ^ def square_size!
  }

  const round: Circle = { kind: "circle", size: 1 };
  //                                      ^ def circle_size!
  for (const [, ...rest] of [[round]]) {
  //               ^ @rest
    void rest;
    //   ^ def rest!
  }
}

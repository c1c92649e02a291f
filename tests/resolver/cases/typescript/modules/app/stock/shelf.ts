export class Shelf {} // @shelf
//           ^ uses renamed! imported! made!

export function join() {} // @namesake

export * from "./index";

export function count() {} // @count

export default function recount() {} // @recount
//                      ^ uses as_default! called!

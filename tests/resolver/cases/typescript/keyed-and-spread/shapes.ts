export function circle() {} // @circle

export function round() {} // @round

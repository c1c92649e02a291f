exports.grow = function () {}; // @grow

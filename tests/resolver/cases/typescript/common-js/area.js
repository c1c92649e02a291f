function area() {} // @area

class Box {
  constructor() {
    this.side = 1; // @side
  }
}

module.exports = { area, Box };

const { area, Box } = require("./area");
const growing = require("./grow");

void area();
//   ^ def area!
void growing.grow();
//           ^ def grow!
void new Box().side;
//             ^ def side!

import { join } from "path";
import { round } from "@shop/money";
import { Rack } from "~/stock"; // @imported
import { count, counting, missing } from "./stock";
import again from "./stock/count"; // @as_default

void new Rack(); // @made
//       ^ def shelf!
void again(); // @called
//   ^ def recount!
void [count, counting.count, round];
//    ^ def count!
//                    ^ def count!
//                           ^ def round!
void [join, missing];
//    ^ def
//          ^ def

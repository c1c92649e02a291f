automod::dir!("tests");

use crate::helpers;

trait Speak {
    fn speak(&self);
//     ^ overrides of_trait! of_unit!
}

struct Cat;

impl Cat {
    fn speak(&self) {} // @own
}

impl Speak for Cat {
    fn speak(&self) {} // @of_trait
}

impl Speak for () {
    fn speak(&self) {} // @of_unit
}

fn main() {
    Cat.speak();
//      ^ def own!
    <Cat as Speak>::speak(&Cat);
//                  ^ def of_trait!
    helpers::feed();
//           ^ def feed~
}

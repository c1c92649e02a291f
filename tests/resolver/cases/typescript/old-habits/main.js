const { Cat, Dog } = require("./pets");

let pet = new Cat();
pet = new Dog();
pet.speak();
//  ^ def dog!

function Basket() {}
Basket.prototype.empty = function () {}; // @empty
new Basket().empty();
//           ^ def empty

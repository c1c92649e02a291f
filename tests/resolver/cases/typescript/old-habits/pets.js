class Cat { speak() {} }
class Dog { speak() {} } // @dog
module.exports = { Cat, Dog };

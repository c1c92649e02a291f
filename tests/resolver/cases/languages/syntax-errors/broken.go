package main

func broken() {
    if size := ( {
}

func whole() {} // @whole

func main() {
    whole()
//  ^ def whole!
}

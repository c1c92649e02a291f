class Shop {
    fun lock() {} // @shop

    fun start(door: Door) {
        lock()
//      ^ def shop!
        door.apply {
            lock()
//          ^ def shop~
        }
    }
}

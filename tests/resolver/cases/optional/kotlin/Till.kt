class Till(val limit: Int) {
//             ^ @limit
    fun add(cents: Int) { // @add
    //      ^ @parameter
        val total = cents + limit
        //  ^ @total
        //          ^ def parameter!
        //                  ^ def limit!
        listOf(1).forEach { cents -> add(cents + total) }
        //                  ^ @each
        //                           ^ def add~
        //                               ^ def each!
        //                                       ^ def total!
    }
}

<?php
function count_items() {} // @function

class Till {
    private $total;
    //       ^ @field

    function total() {} // @method

    function add($total) {
    //            ^ @parameter
        $count_items = count_items();
//       ^ @variable
        //             ^ def function!
        $this->total = $total + $count_items;
        //     ^ def field!
        //              ^ def parameter!
        //                       ^ def variable!
        return $this->total();
        //            ^ def method!
    }
}

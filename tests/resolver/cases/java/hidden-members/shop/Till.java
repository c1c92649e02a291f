package shop;

import stock.*;

public class Till {
    int total; // @total
    String item; // @item
    Label label;
//  ^ def

    void interrupt() {} // @interrupt

    void close() {
        new Thread() {
            public void run() {
                interrupt();
//              ^ def interrupt~
            }
        };
    }

    static class Drawer {
        private int total;
    }

    class Tray extends Drawer {
        int count() {
            return total;
//                 ^ def total!
        }
    }

    void scan(Object any) {
        if (any instanceof Integer item) { // @pattern
            item.intValue();
//          ^ def pattern!
        }
        item.length();
//      ^ def item!

        if (!(any instanceof Long code)) { // @code
            return;
        }
        code.intValue();
//      ^ def code!
    }
}

package shop;

import static shop.stock.Shelf.LIMIT;

import java.util.List;
import shop.stock.*;

class Till {
    List<Shelf> shelves;
//  ^ def
    //   ^ def shelf!
    shop.stock.Shelf.Slot slot;
    //               ^ def slot!

    int room(Shelf.Kind kind) {
        switch (kind) {
            case WIDE:
            //   ^ def wide!
                return LIMIT;
                //     ^ def limit!
        }
        return 0;
    }
}

import java.util.List;
import java.util.Map;

class Item {
    int price; // @price_field

    int price() { return price; } // @price_method
    //                   ^ def price_field!
}

class Gift extends Item {}

interface Visitor<T> {
//        ^ derived counter!
    void visit(T value);
    //   ^ overrides visit_item!
}

class Counter implements Visitor<Item> { // @counter
    public void visit(Item item) {} // @visit_item

    public void visit(String label) {}
}

record Line(Item item, int count) {}
//               ^ @component

class Base {
    void add(Object any) {} // @add_object
}

class Till extends Base {
    Till() {}
    Till(int float_) {} // @with_float

    void add(Item item) {} // @add_item
    void add(String name) {} // @add_string
    void add(long cents) {} // @add_long
    void add(Item... items) {} // @add_many

    void each(Visitor<Gift> visitor) {}

    void run(Map<String, List<Gift>> gifts, Line line, Object any) {
        add(gifts.get("a").get(0));
//      ^ def add_item!
        add("a" + 1);
//      ^ def add_string!
        add(1);
//      ^ def add_long!
        add(new Item(), new Gift());
//      ^ def add_many!
        add(any);
//      ^ def add_object!
        add(System.getenv("a"));
//      ^ def

        each(gift -> gift.price());
        //                ^ def price_method!
        gifts.values().stream().map(list -> list.get(0)).forEach(gift -> add(gift));
        //                                                               ^ def add_item!
        var item = line.item();
        //              ^ def component!
        if (any instanceof Gift gift && gift.price > item.price) {
        //                                   ^ def price_field!
        //                                                ^ def price_field!
            new Till(1);
            //  ^ def with_float!
        }
    }
}

package shop.stock;

class ShelfTest {
    List list;
//  ^ def own_list!
}

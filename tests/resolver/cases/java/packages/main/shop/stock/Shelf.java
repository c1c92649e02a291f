package shop.stock;

public class Shelf { // @shelf
    public static final int LIMIT = 3; // @limit

    public enum Kind { WIDE, NARROW }
    //                 ^ @wide

    public static class Slot { // @slot
    }
}

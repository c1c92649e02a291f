package shop.stock;

class List {} // @own_list

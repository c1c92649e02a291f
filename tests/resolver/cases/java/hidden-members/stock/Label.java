package stock;

class Label {}

module example.org/shop

require example.org/scales v1.0.0

module example.org/scales

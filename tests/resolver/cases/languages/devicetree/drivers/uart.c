static const struct of_device_id matches[] = {
    { .compatible = "acme,uart" }, // @driver
    //                    ^ uses node! tested!
};

int probe(void *node) {
    log("acme,uart");
    return of_device_is_compatible(node, "acme,uart"); // @tested
}

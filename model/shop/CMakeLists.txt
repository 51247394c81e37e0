anyorder_add_model(shop SOURCES shop.c)

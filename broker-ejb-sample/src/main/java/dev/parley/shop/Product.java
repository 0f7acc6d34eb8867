package dev.parley.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.jspecify.annotations.Nullable;

/** Something for sale. Without a stock figure, it never runs out. */
@Entity
@SuppressWarnings("NullAway.Init")
public class Product {
    @Id
    String sku;

    int price;

    @Nullable
    Integer stock;
}

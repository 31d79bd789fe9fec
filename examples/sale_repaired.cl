// The sale of sale.cl without its conflict: paying late now lifts the ban on shipping.

party buyer, seller, carrier

action order "place an order", pay "pay", cancel "cancel the order" by buyer
action ship "ship the goods", refund "refund the price" by seller
action deliver "deliver the goods" by carrier

contract sale {
  clause payment "An order is paid within three steps, or it is not shipped until it is":
    always [order](O(pay) within 3 steps else [(!pay)*]F(ship))

  clause shipping "The seller ships what is paid for, or refunds it":
    always [pay](O(ship) else O(refund))

  clause delivery "The carrier delivers within two steps":
    always [ship]O(deliver) within 2 steps

  clause withdrawal "The buyer may cancel until the goods are shipped":
    always [order](P(cancel) unless done(ship))
}

theorem ships_in_time: sale refines always [pay]O(ship) within 2 steps
refute ships_unpaid: sale refines always [order]F(ship)

model shop {
  state idle
  state ordered
  state paid
  state shipped
  idle -> ordered: order
  ordered -> paid: pay
  paid -> shipped: ship
  shipped -> idle: deliver
}

theorem shop_complies: shop complies sale

// A sale with delivery. It has a conflict: find it with `clprove conflicts`.
// sale_repaired.cl mends it.

party buyer, seller, carrier

action order "place an order", pay "pay", cancel "cancel the order" by buyer
action ship "ship the goods", refund "refund the price" by seller
action deliver "deliver the goods" by carrier

contract sale {
  clause payment "An order is paid within three steps, or it is not shipped":
    always [order](O(pay) within 3 steps else always F(ship))

  clause shipping "The seller ships what is paid for, or refunds it":
    always [pay](O(ship) else O(refund))

  clause delivery "The carrier delivers within two steps":
    always [ship]O(deliver) within 2 steps

  clause withdrawal "The buyer may cancel until the goods are shipped":
    always [order](P(cancel) unless done(ship))
}

// A shop with a clause too many, and claims of every kind.

party buyer, seller
sort Order
action order(o: Order), pay(o: Order), pay_fee(o: Order) by buyer
action ship, recall, audit by seller
fact busy, late

contract billing {
  clause payment "An order is paid within 14 days, or a fee is due within 7 more":
    always [order(?o)] (O(pay(o)) within 14 days else O(pay_fee(o)) within 7 days)
  clause calm "<img src=x onerror=alert(1)> & </pre></svg><script>alert(2)</script>":
    always F(recall & audit)
}

contract shipping {
  clause dispatch "After an audit the goods are shipped": always [audit] O(ship)
  clause safety "Recalled goods are not shipped": always [recall] F(ship)
}

model floor {
  state idle
  state rush { busy }
  state jam { busy, late }
  idle -> idle: {}
  idle -> rush: audit
  idle -> jam: recall
  rush -> idle: ship
  rush -> jam: {} violation
  jam -> rush: audit
  jam -> idle: ship
  jam -> jam: pay("</text><script>alert(3)</script>")
}

// Ross's paradox is avoided: `+` offers a choice.
theorem ross: O(ship) => O(ship + recall)

theorem recovers: floor |= always <any*> !busy
theorem prompt: floor |= always eventually !busy
theorem keeps: floor complies shipping
theorem induction: busy and always (busy => next busy) => always busy
theorem vacuous: busy and !busy => late

theorem by_hand: O(ship) => O(ship | recall)
proof
  intro duty
  split duty as open, enforced
  split goal
  case offered {
    modal open
    prop
  }
  case enforced {
    modal goal
    prop
  }
qed

theorem unfinished: busy => busy or late
proof
  intro given
qed

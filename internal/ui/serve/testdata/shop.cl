// A shop, with something for each view.

party buyer, seller
sort Order
action order(o: Order) "place {o}", pay(o: Order) "pay for {o}", pay_fee(o: Order) "pay a fee for {o}" by buyer
action ship "ship the goods", recall "recall the goods", audit "hold an audit" by seller
action open, close
fact busy, late

contract billing {
  clause payment "<img src=x onerror=alert(1)>":
    always [order(?o)](O(pay(o)) within 14 days else O(pay_fee(o)) within 7 days)
  clause dispatch: always [audit]O(ship) within 2 days
  clause safety: always [recall]F(ship) for 1 week
}

system door {
  var opened: Int = 0
  state shut, ajar
  shut -> ajar: open { opened := opened + 1 }
  ajar -> shut: close
}

theorem once: door |= always opened < 2
theorem swap: busy and late => late and busy
theorem wrong: busy => late

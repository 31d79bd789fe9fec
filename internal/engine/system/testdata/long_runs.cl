// False claims whose shortest runs are long, and pass through sets, maps or instances.
sort Item, Desk
action put(i: Item), take(i: Item), scan(d: Desk, i: Item), reset(d: Desk), pay(x: Int), refund(x: Int)
system store {
  var held: set of Item
  var n: Int = 0
  on put(?i) when !(i in held) { held.add(i); n := n + 1 }
  on take(?i) when i in held { held.remove(i) }
}
refute many: store |= always n < 40
system desks { machine desk foreach Desk { var seen: Int = 0
  on scan(this, _) { seen := seen + 1 }
  on reset(this) { seen := 0 } } }
refute few: desks |= always forall d: Desk. d.seen < 60
system till { var paid: map Int to Int = 0
  var count: Int = 0
  on pay(?x) when x > 0 { paid[x] := paid[x] + 1; count := count + 1; assert paid[x] < 25 }
  on refund(?x) when paid[x] > 0 { paid[x] := 0 } }
refute safe: till |= always count >= 0

// A composite component with observable variables, promoted services and a protocol,
// after the Kmelia model of Messabihi, André and Attiogbé. The components are ours.

system shop {
  component till {
    component drawer {
      observable var cash: Int = 0
      observable var unlocked: Bool = false
      var sales: Int = 0
      invariant cash >= 0

      required check_pin(pin: Int): Bool
      required print(amount: Int) requires amount > 0

      provided unlock(pin: Int): Bool
        requires !unlocked
        ensures unlocked = result
      {
        unlocked := check_pin(pin)
        return unlocked
      }

      provided sell(price: Int): Int
        requires unlocked and price > 0
        ensures cash = old(cash) + price and result = cash
        ensures sales = old(sales) + 1
      {
        cash := cash + price
        sales := sales + 1
        print(price)
        return cash
      }

      provided lock() requires unlocked ensures !unlocked { unlocked := false }
    }

    component keypad {
      provided verify(pin: Int): Bool { return pin = 1234 }
    }

    link pins: drawer.check_pin -> keypad.verify

    promote drawer.unlocked as ready
    promote drawer.unlock
    promote drawer.lock
    promote drawer.print
    promote drawer.sell as charge
      requires ready and price >= 5
      ensures result >= price

    protocol shift {
      var admitted: Bool = false
      state away, asked, serving
      away -> asked: unlock { admitted := result }
      asked -> asked: unlock when !admitted { admitted := result }
      asked -> serving: charge when admitted
      serving -> serving: charge
      serving -> away: lock
    }
  }

  component printer {
    provided receipt(amount: Int) requires amount >= 0
  }

  component clerk {
    required ring_up(price: Int): Int
      virtual may_sell: Bool
      requires may_sell and price >= 10
      ensures result > 0
  }

  link selling: clerk.ring_up -> till.charge with may_sell := till.ready
  link printing: till.print -> printer.receipt
}

theorem service: correct(shop.drawer.sell)
theorem promotion: correct(shop.till.charge)
theorem assembly: correct(shop.selling)
theorem promoted_requirement: correct(shop.printing)
theorem order_of_calls: correct(shop.till.shift)

// The composite promises more than its part does.
system boastful extends shop {
  component till {
    promote drawer.sell as charge
      requires ready and price >= 5
      ensures result > price
  }
}

// The protocol lets a client sell after a wrong number.
system hasty extends shop {
  component till {
    protocol shift {
      state away, serving
      away -> serving: unlock
      serving -> serving: charge
      serving -> away: lock
    }
  }
}

refute promises_too_much: correct(boastful.till.charge)
refute sells_while_locked: correct(hasty.till.shift)

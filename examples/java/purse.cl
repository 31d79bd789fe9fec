// A Java method in a theorem, in a script, and as the code that a Hoare triple is about.
import "Purse.java"

theorem debit_correct: correct(Purse.debit)

theorem credit_stepped: correct(Purse.credit)
proof
  execute
  all smt
qed

sort Card
action load(c: Card, amount: Int)

system cards {
  machine card foreach Card {
    var balance: Int = 0 // the field of that name
    var accepted: Bool = false
    on load(this, ?amount) when 0 <= amount and amount <= 50000 { accepted := Purse.credit(amount) }
  }

  automaton watcher foreach Card {
    triple credits: { this.balance <= 100 } load(this, 20) { this.accepted and this.balance = old(this.balance) + 20 }
  }
}

theorem loads: cards |= credits

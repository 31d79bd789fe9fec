// A cash machine built of components, after Messabihi, André and Attiogbé,
// "Multilevel Contracts for Trusted Components". The behaviours are reconstructed.

party bank_side, customer
sort Card
const least: Int = 10 // the smallest amount that is paid out
const capacity: Int = 100 // how many cards the machine can keep

action insert(card: Card), code(pin: Int), amount(sum: Int) by customer
action prompt_code, prompt_amount, dispense(sum: Int), swallow, finish(paid: Bool) by bank_side
action refill(sum: Int) by bank_side

system bank {
  component atm {
    observable var notes: Int = 500
    var swallowed: set of Card
    var held: Card
    var tries: Int = 0
    var wanted: Int = 0
    state idle, greeting, reading, accepted, counting, paying, paid, refusing

    invariant cash: notes >= 0
    invariant room: swallowed.size <= capacity

    required ask_code(): Int
    required ask_amount(): Int ensures result >= least
    required ask_authorization(card: Card, pin: Int): Bool

    provided withdrawal(card: Card): Bool
      requires notes >= least
      ensures result => 0 <= notes and notes < old(notes)
      ensures !result => notes = old(notes)
      ensures swallowed.size <= capacity
      needs ask_code, ask_amount, ask_authorization
      from insert(card) to finish(result)
      keeping !atm@idle and (atm@paid => notes < old(notes)) and (!atm@paid => notes = old(notes))

    idle -> greeting: insert(?card) when notes >= least { held := card; tries := 0 }
    greeting -> reading: prompt_code
    reading -> accepted: code(?pin) { check(pin) }
    accepted -> counting: prompt_amount when tries = 0
    accepted -> reading: prompt_code when 0 < tries and tries < 3
    accepted -> refusing: swallow when tries >= 3 { keep() }
    counting -> paying: amount(?sum) { wanted := sum }
    paying -> paid: dispense(wanted) when least <= wanted and wanted <= notes { notes := notes - wanted }
    paying -> counting: prompt_amount when wanted < least or wanted > notes
    paid -> idle: finish(true)
    refusing -> idle: finish(false)
    idle -> idle: refill(?sum) when sum > 0 { notes := notes + sum }

    procedure check(pin: Int) {
      if ask_authorization(held, pin) { tries := 0 } else { tries := tries + 1 }
    }

    procedure keep() {
      if swallowed.size < capacity { swallowed.add(held) }
    }
  }

  component ui {
    state away, waiting, typing, choosing

    required ask_for_money(card: Card): Bool
      virtual dispensable: Bool
      requires dispensable
      ensures !result => dispensable

    provided give_code(): Int
    provided give_amount(): Int ensures result >= 2 * least

    away -> waiting: insert(_)
    waiting -> typing: prompt_code
    typing -> waiting: code(_)
    waiting -> choosing: prompt_amount
    choosing -> waiting: amount(?sum) when sum >= 2 * least
    waiting -> away: finish(_)
  }

  component aac {
    var pins: map Card to Int

    provided authorization(card: Card, pin: Int): Bool
      ensures result <=> pin = pins[card]
    {
      return pin = pins[card]
    }
  }

  invariant atm.tries >= 0

  link lwith: ui.ask_for_money -> atm.withdrawal with dispensable := atm.notes >= least
  link lcode: atm.ask_code -> ui.give_code
  link lamount: atm.ask_amount -> ui.give_amount
  link lauth: atm.ask_authorization -> aac.authorization
}

contract terms {
  clause session "No money comes out unless a card is in":
    initially F(dispense(_)) unless done(insert(_))
  clause once "After a payment the session ends at once, and says that it paid":
    always [dispense(_)]O(finish(true))
  clause exact "What comes out is what was asked for":
    always [amount(?asked)]F(dispense(?sum) where (sum != asked))
  clause kept "Whoever loses a card gets no money in that session":
    always [swallow](F(dispense(_)) unless done(insert(_)))
}

theorem withdrawal_post: correct(bank.atm.withdrawal)
theorem atm_invariant: bank |= always (cash and room)
theorem atm_consistent: consistent(bank.atm)
theorem link_with: correct(bank.lwith)
theorem link_amount: correct(bank.lamount)
theorem no_deadlock: bank |= always (!ui@away => <any>true)
theorem keeps_terms: bank complies terms
theorem code_settled: bank |= always (atm@greeting => eventually (atm@counting or atm@idle))

// The customer may ask for more than there is, again and again.
refute session_ends: bank |= always [insert(_)]O(finish(_)) eventually

// Faulty variants. Each replaces only what it names.

system plus extends bank {
  component atm {
    paying -> paid: dispense(wanted) when least <= wanted and wanted <= notes { notes := notes + wanted }
  }
}

system weakened extends bank {
  component atm {
    provided withdrawal(card: Card): Bool
      requires notes >= least
      ensures notes <= old(notes) and swallowed.size <= capacity
      from insert(card) to finish(result)
  }
}

system demanding extends bank {
  component ui {
    required ask_for_money(card: Card): Bool
      virtual dispensable: Bool
      requires dispensable
      ensures !result => !dispensable
  }
}

// The interface sends the code once, while the machine may ask for it three times.
system one_code extends bank {
  component ui {
    state told
    waiting -> typing: prompt_code
    typing -> told: code(_)
    told -> choosing: prompt_amount
    waiting -> choosing: prompt_amount
  }
}

refute adds_notes: correct(plus.atm.withdrawal)
refute weak_post: consistent(weakened.atm)
refute wrong_requirement: correct(demanding.lwith)
refute deadlock: one_code |= always (!ui@away => <any>true)
refute code_unsettled: one_code |= always (atm@greeting => eventually (atm@counting or atm@idle))

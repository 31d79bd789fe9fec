// An electronic purse, watched by automata with Hoare triples in their states,
// after Ahrendt's talk on ppDATE. The bodies of the operations are reconstructed.

sort Purse, Transfer
enum Reply { SUCCESS, IGNORED, OVERFLOW }
enum Role { none, payer, payee }
const most: Int = 32767

action initialise(t: Transfer, from, to: Purse, value: Int), end_transfer(t: Transfer)
action start_from(p: Purse, t: Transfer, value: Int), start_to(p: Purse, t: Transfer, value: Int)
action req(p: Purse, t: Transfer), val(p: Purse, t: Transfer), ack(p: Purse, t: Transfer)
action conn_drop

system mondex {
  machine purse foreach Purse {
    var balance: Int = 100
    var role: Role = none
    var current: Transfer
    var value: Int = 0
    var moved: Bool = false // the money of the current transfer has left
    var reply: Reply = IGNORED

    on start_from(this, ?t, ?v) { reply := begin(payer, t, v) }
    on start_to(this, ?t, ?v) { reply := begin(payee, t, v) }
    on req(this, ?t) { reply := req_operation(t) }
    on val(this, ?t) { reply := val_operation(t) }
    on ack(this, ?t) { reply := ack_operation(t) }

    procedure begin(as: Role, t: Transfer, v: Int): Reply {
      if role != none or v <= 0 { return IGNORED }
      role := as; current := t; value := v; moved := false
      return SUCCESS
    }

    procedure req_operation(t: Transfer): Reply {
      if role != payer or t != current or moved or value > balance { return IGNORED }
      balance := balance - value
      moved := true
      return SUCCESS
    }

    procedure val_operation(t: Transfer): Reply {
      if role != payee or t != current { return IGNORED }
      if value > most - balance { return OVERFLOW }
      balance := balance + value
      role := none
      return SUCCESS
    }

    procedure ack_operation(t: Transfer): Reply {
      if role != payer or t != current or !moved { return IGNORED }
      role := none
      return SUCCESS
    }
  }

  define takes_part(p: Purse, r: Role, t: Transfer) := p.role = r and p.current = t

  signal unreliable

  automaton connection {
    var drops: Int = 0
    on conn_drop when drops < 5 { drops := drops + 1 }
    on conn_drop when drops = 5 sends unreliable
  }

  automaton transfer foreach Transfer {
    var sender, receiver: Purse
    timer waited
    state awaiting_both, awaiting_from, awaiting_to, ready, deducted, deposited, awaiting_end
    bad state cut_off, stalled

    start -> awaiting_both: initialise(this, ?f, ?t, _) when f != t { sender := f; receiver := t }
    awaiting_both -> awaiting_to: start_from(sender, this, _) when sender.reply = SUCCESS
    awaiting_both -> awaiting_from: start_to(receiver, this, _) when receiver.reply = SUCCESS
    awaiting_from -> ready: start_from(sender, this, _) when sender.reply = SUCCESS
    awaiting_to -> ready: start_to(receiver, this, _) when receiver.reply = SUCCESS
    ready -> deducted: req(sender, this) when sender.reply = SUCCESS { reset waited }
    deducted -> deposited: val(receiver, this) when receiver.reply = SUCCESS
    deposited -> awaiting_end: ack(sender, this) when sender.reply = SUCCESS
    awaiting_end -> end: end_transfer(this)

    deducted -> stalled: waited reaches 30 seconds
    awaiting_both, awaiting_from, awaiting_to, ready, deducted -> cut_off: unreliable

    triple credits in deducted:
      { takes_part(receiver, payee, this) and receiver.value <= most - receiver.balance }
      val(receiver, this)
      { receiver.reply = SUCCESS and receiver.balance = old(receiver.balance + receiver.value) }

    triple debits_once in deducted:
      { takes_part(sender, payer, this) and sender.moved }
      req(sender, this)
      { sender.reply = IGNORED and sender.balance = old(sender.balance) }

    // A purse that is nearly full breaks this one, so the monitor keeps that path.
    triple never_refuses in deducted:
      { takes_part(receiver, payee, this) }
      val(receiver, this)
      { receiver.reply = SUCCESS }
  }
}

theorem credit_triple: mondex |= credits
theorem debit_triple: mondex |= debits_once

// The sixth drop makes the connection unreliable while a transfer is under way.
refute dropped: mondex |= always forall t: Transfer. !t@cut_off
refute slow: mondex |= always forall t: Transfer. !t@stalled

system generous extends mondex {
  machine purse {
    procedure val_operation(t: Transfer): Reply {
      if role != payee or t != current { return IGNORED }
      if value > most - balance { return OVERFLOW }
      balance := balance + value
      balance := balance + value
      role := none
      return SUCCESS
    }
  }
}

refute credits_twice: generous |= credits

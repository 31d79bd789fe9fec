// The Internet provider of Gerardo Schneider's CL tutorial (2007, slides 79 to 85):
// a drafted contract, a model of what it allows, and two repairs.
// docs/contracts/case-study.md goes through it.
//
// The models are reconstructed to give the verdicts that the tutorial reports.
// A state carries O_a if the step into it may count as doing a duty to a, and
// F_a if a was forbidden.
semantics cl2007

action open, suspend // by the provider
action send_form, lie, raise, lower, delay, notify, pay // by the client
fact heavy // the traffic is high

contract draft {
  clause honesty "False information lets the provider suspend the service":
    always (F(lie) else P(suspend))
  clause heavy_use "High traffic is paid for at once, or a delay is announced":
    always [raise](heavy => O(pay + delay & notify))
  clause lower_and_pay "After announcing a delay, the client lowers the traffic and later pays double":
    always [delay & notify](O(lower) and [lower]eventually O(pay & pay))
  clause penalty "A client who does not lower it later pays triple":
    always [delay & notify . !lower]eventually O(pay & pay & pay)
  clause form "Once the service opens, the client sends in the form":
    always [open]O(send_form)
}

// The two clauses that the draft got wrong, as they were meant.
contract reworded {
  clause heavy_use "Only a delay that answers high traffic brings the duty to lower it":
    always [raise](heavy =>
      O(pay + delay & notify) and [delay & notify](O(lower) and [lower]eventually O(pay & pay)))
  clause form initially "The form is due when the service first opens":
    [(!open)* . open]O(send_form)
}

// What the client and the provider expect of the contract.
define pays_once := always (heavy => [pay]!O(pay))
define no_rise_until_paid :=
  always (heavy => [delay & notify . lower](F(raise) until done(pay & pay)))

// Where the draft says nothing, anything may happen.
model drafted {
  state offline
  state online
  state normal { O_pay, O_send_form }
  state high { heavy, O_pay }
  state delayed { O_delay, O_notify }
  state lowered { O_lower }
  state owing { O_pay }
  state caught { F_lie }

  offline -> online: open
  online -> normal: send_form
  normal -> high: raise
  high -> delayed: delay & notify
  delayed -> lowered: lower
  delayed -> owing: {}

  offline -> caught: lie
  online -> caught: lie
  normal -> caught: lie
  high -> caught: lie
  caught -> offline: suspend

  high -> high: pay
  lowered -> owing: open
  lowered -> owing: send_form
  lowered -> owing: raise
  lowered -> owing: lower
  lowered -> owing: delay & notify
  lowered -> owing: pay
  lowered -> owing: pay & pay
  lowered -> owing: pay & pay & pay
  lowered -> owing: suspend
  lowered -> owing: {}
  owing -> owing: open
  owing -> owing: send_form
  owing -> owing: raise
  owing -> owing: lower
  owing -> owing: delay & notify
  owing -> owing: pay
  owing -> owing: pay & pay
  owing -> owing: pay & pay & pay
  owing -> owing: suspend
  owing -> owing: {}
}

theorem drafted_honesty: drafted |= draft.honesty
theorem drafted_heavy_use: drafted |= draft.heavy_use
refute drafted_lower_and_pay: drafted |= draft.lower_and_pay
theorem drafted_penalty: drafted |= draft.penalty
refute drafted_form: drafted |= draft.form
theorem drafted_reworded: drafted |= reworded
refute drafted_pays_once: drafted |= pays_once

// First repair: paying brings the traffic back to normal.
model paid_once {
  state offline
  state online
  state normal { O_pay, O_send_form }
  state high { heavy }
  state delayed { O_delay, O_notify }
  state lowered { O_lower }
  state owing { O_pay }
  state caught { F_lie }

  offline -> online: open
  online -> normal: send_form
  normal -> high: raise
  high -> delayed: delay & notify
  delayed -> lowered: lower
  delayed -> owing: {}

  offline -> caught: lie
  online -> caught: lie
  normal -> caught: lie
  high -> caught: lie
  caught -> offline: suspend

  high -> normal: pay
  lowered -> owing: open
  lowered -> owing: send_form
  lowered -> owing: raise
  lowered -> owing: lower
  lowered -> owing: delay & notify
  lowered -> owing: pay
  lowered -> owing: pay & pay
  lowered -> owing: pay & pay & pay
  lowered -> owing: suspend
  lowered -> owing: {}
  owing -> owing: open
  owing -> owing: send_form
  owing -> owing: raise
  owing -> owing: lower
  owing -> owing: delay & notify
  owing -> owing: pay
  owing -> owing: pay & pay
  owing -> owing: pay & pay & pay
  owing -> owing: suspend
  owing -> owing: {}
}

theorem paid_once_pays_once: paid_once |= pays_once
refute paid_once_no_rise: paid_once |= no_rise_until_paid

// Second repair: a client in debt can do nothing but pay.
model repaired {
  state offline
  state online
  state normal { O_pay, O_send_form }
  state high { heavy }
  state delayed { O_delay, O_notify }
  state lowered { O_lower }
  state owing { O_pay }
  state caught { F_lie }

  offline -> online: open
  online -> normal: send_form
  normal -> high: raise
  high -> delayed: delay & notify
  delayed -> lowered: lower
  delayed -> owing: {}

  offline -> caught: lie
  online -> caught: lie
  normal -> caught: lie
  high -> caught: lie
  caught -> offline: suspend

  high -> normal: pay
  lowered -> normal: pay & pay
  owing -> normal: pay & pay & pay
}

theorem repaired_contract: repaired |= draft and reworded
theorem repaired_pays_once: repaired |= pays_once
theorem repaired_no_rise: repaired |= no_rise_until_paid

// Calls that nest, with triples from an entry event to its exit, after Ahrendt's talk on ppDATE.
// While a wallet pays out, the payee's code runs, and may call the wallet again.

action pay_entry(amount: Int), pay_exit(paid: Bool)

system wallet {
  var balance: Int = 100
  var depth: Int = 0
  var accepted: map Int to Bool = false // of each call that is open

  on pay_entry(?n) when n > 0 {
    depth := depth + 1
    accepted[depth] := n <= balance
    if n <= balance { balance := balance - n }
  }
  on pay_exit(accepted[depth]) when depth > 0 { depth := depth - 1 }

  automaton audit {
    // Inner calls may take more.
    triple debits: { n <= balance } from pay_entry(?n) to pay_exit(_) { balance <= old(balance) - n }
      keeping balance <= old(balance) - n

    triple accepts: { n <= balance } from pay_entry(?n) to pay_exit(?paid) { paid }
      keeping depth > nested and accepted[depth - nested]

    triple debits_exactly: { n <= balance } from pay_entry(?n) to pay_exit(_) { balance = old(balance) - n }
  }
}

theorem debited: wallet |= debits
theorem accepted_if_covered: wallet |= accepts
refute reentered: wallet |= debits_exactly

// A wallet that takes one call at a time.
system guarded extends wallet {
  on pay_entry(?n) when n > 0 and depth = 0 {
    depth := 1
    accepted[1] := n <= balance
    if n <= balance { balance := balance - n }
  }

  automaton audit {
    triple debits_exactly: { n <= balance } from pay_entry(?n) to pay_exit(_) { balance = old(balance) - n }
      keeping balance = old(balance) - n and nested = 0 and depth = 1
  }
}

theorem not_reentered: guarded |= debits_exactly

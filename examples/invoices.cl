// Invoices with late fees. Each invoice has its own deadline, and its own fee if that is missed.

party seller, buyer
sort Invoice

const fee_rate: Real = 0.02

action invoice(id: Invoice, amount: Real), cancel(id: Invoice) by seller
action pay(id: Invoice, amount: Real), pay_fee(id: Invoice, amount: Real) by buyer

var paid(id: Invoice): Bool = false on pay(id, _) := true

define fee(amount: Real) := round(fee_rate * amount, 2)

contract terms {
  clause payment "An invoice is paid within 30 days, or with a fee of 2% within 14 more":
    always [invoice(?i, ?x)](
      (O(pay(i, x)) within 30 days else (
        (paid(i) or O(pay(i, x)) within 14 days) and O(pay_fee(i, fee(x))) within 14 days
      )) ends on cancel(i)
    )
  clause no_rebilling "An invoice that has been paid is not sent again":
    always F(invoice(?i, _) where (old(paid(i))))
}

// A step after the last day is a violation, whatever happens in it.
theorem late_is_late:
  let last = today + 30 days in (O(pay("A", 100)) within 30 days => [any where (today > last)]!ok)

// The contract remembers a payment.
theorem remembered: [pay(?i, _)]paid(i)

// Shorter terms are stricter: whoever keeps them keeps the longer ones.
theorem stricter: O(pay("A", 100)) within 15 days refines O(pay("A", 100)) within 30 days
refute laxer: O(pay("A", 100)) within 30 days refines O(pay("A", 100)) within 15 days

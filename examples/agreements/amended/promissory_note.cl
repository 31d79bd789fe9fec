// promissory_note.cl as amended: arrears may run for 45 days.

party borrower, lender

const signed: Date = 2027-02-04
const principal: Real = 25000
const rate: Real = 15% / 12
const instalment: Real = round(principal * rate * (1 + rate) ^ 12 / ((1 + rate) ^ 12 - 1), 2)
const penalty: Real = round(5% * instalment, 2)

action pay(amount: Real) "pay {amount}" by borrower

define paid := sum(x for pay(?x))
define penalties := penalty * count(violated(note.instalments))
define due_so_far := instalment * (month_of(today) - month_of(signed)) + penalties
define in_default := count(violated(note.arrears)) > 0
define reaching(total: Real) := pay(_) where (paid >= total)

contract note {
  clause instalments "Twelve equal instalments repay the loan at 15% a year. Each has ten days of grace, and what is paid early counts":
    [every month from signed + 1 month to signed + 12 months]
      let total = due_so_far in (paid < total and !in_default => O(reaching(total)) within 10 days)
  clause arrears "A late instalment is paid with a penalty of 5%, within 45 days of its date":
    always [violated(instalments)]let total = due_so_far in (paid < total => O(reaching(total)) within 35 days)
  clause default "After that, all that is outstanding falls due":
    always [violated(arrears)]let total = 12 * instalment + penalties in (paid < total => O(reaching(total)) eventually)
}

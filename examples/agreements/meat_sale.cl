// A sale of goods with suspension and termination, after the meat sale of the Symboleo project.

party buyer, seller

const signed: Date = 2027-01-04
const price: Real = 12000
const interest: Real = 5% * price

action deliver "deliver the goods" by seller
action pay(amount: Real) "pay {amount}" by buyer
action disclose(who: Party) "disclose the terms", assign(who: Party) "assign the contract" by who
power suspend "suspend delivery" by seller
power terminate "terminate the contract" by buyer

define paid := sum(x for pay(?x))
define settled := pay(_) where (paid >= price + interest)
define closing := terminate | (deliver | pay(_)) where (count(deliver) > 0 and paid >= price)

var suspended: Bool = false
  on suspend := true
  on pay(?x) where (old(paid) + x >= price + interest) := false

contract meat_sale {
  clause delivery "The seller delivers within 30 days. Days on which it has suspended do not count":
    [at signed]O(deliver) within 30 days while (!suspended)
  clause payment "The buyer pays the price within 14 days, at once or in parts":
    [at signed](paid < price => O(pay(_) where (paid >= price)) within 14 days)
  clause late_payment "A buyer who is late owes the price with 5% interest":
    always [violated(payment)](paid < price + interest => O(settled) eventually ends on terminate)
  clause suspension "While a late buyer has not paid all of that, the seller may suspend":
    always (count(violated(payment)) > 0 and paid < price + interest => P(suspend))
  clause termination "The buyer may terminate if delivery is more than 10 days late":
    always [violated(delivery)]([after 10 days]always P(terminate) ends on deliver | terminate)
  clause secrecy "Both keep the terms secret while the sale is under way, and for six months after it":
    always (count(closing) = 0 => F(disclose(_))) and always [closing]F(disclose(_)) for 6 months
  clause assignment "Neither assigns its rights or duties":
    always F(assign(_))
}

theorem consistent: conflict_free(meat_sale)
theorem paid_in_january: meat_sale refines [at signed](paid < price => O(pay(_)) by 2027-01-31)
refute paid_in_a_week: meat_sale refines [at signed](paid < price => O(pay(_)) within 7 days)

// Late delivery with a capped penalty, after the Accord Project's template of that name.

party buyer, seller

const value: Real = 20000
const due: Date = 2027-05-03

action deliver "deliver the goods", pay_penalty(amount: Real) "pay a penalty of {amount}" by seller
action force_majeure "force majeure"
power terminate "terminate the contract" by buyer

define excused := count(force_majeure) > 0
define periods_begun := ceil((today - due) / 2 days)
define penalty := min(periods_begun * 10.5% * value, 55% * value)

contract late_delivery {
  clause delivery "The seller delivers by 3 May, unless force majeure prevents it" initially:
    O(deliver) by due ends on force_majeure
  clause damages "For every two days of delay, or part of them, the seller pays 10.5% of the value, but at most 55% in all":
    always [(deliver | terminate) where (count(deliver | terminate) = 1)]
      (today > due and !excused => O(pay_penalty(penalty)) within 14 days separately)
  clause termination "The buyer may terminate if the delay is more than 15 days":
    always (today > due + 15 days and count(deliver) = 0 and !excused => P(terminate))
}

theorem consistent: conflict_free(late_delivery)
theorem capped: penalty <= 11000
theorem a_day_costs_two: today = due + 1 day => penalty = 2100
theorem full_before_termination: today > due + 15 days => penalty = 11000

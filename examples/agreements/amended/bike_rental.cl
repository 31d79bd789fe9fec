// bike_rental.cl as amended: the deposit is paid out within 10 minutes.

party lender, borrower, authority, escrow

const deposit: Real = 40

action offer "offer the bike", send_code "send the code of the lock" by lender
action release(to_lender: Real, to_borrower: Real) "release {to_lender} to the lender and {to_borrower} to the borrower",
  remind "send a reminder" by escrow
power pay(amount: Real) "pay {amount}", give_back "give the bike back" by borrower
power accept "accept the bike" by lender
power dispute(who: Party) "open a dispute" by who
power rule(share: Real) "award the lender {share} of the deposit" by authority

define renting := count(pay(_)) > 0 and count(accept | dispute(_)) = 0

contract rental {
  clause booking "Once the bike is offered, the borrower may take it by paying the deposit":
    always (count(offer) > 0 and count(pay(_)) = 0 => P(pay(deposit)))
  clause access "The borrower then gets the code of the lock":
    always [pay(_)]O(send_code) within 1 minute
  clause use "The borrower may end the rental at any time in its two hours. When they are over, the borrower is reminded":
    always [pay(_)](P(give_back) for 2 hours and [after 2 hours]O(remind) within 1 minute ends on give_back | dispute(_))
  clause inspection "After the rental the lender may accept the bike":
    always [pay(_)]([after 2 hours]always P(accept) and always [give_back]always P(accept) ends on accept | dispute(_))
  clause payout "The deposit then goes to the lender, within 10 minutes":
    always [accept]O(release(deposit, 0)) within 10 minutes separately
  clause disputes "Until then, either may open a dispute":
    always (renting => P(dispute(lender)) and P(dispute(borrower)))
  clause ruling "The authority settles a dispute by sharing out the deposit":
    always (count(dispute(_)) > 0 and count(rule(_)) = 0 => P(rule(?s) where (0 <= s and s <= 1))) and
    always [rule(?s)]O(release(s * deposit, (1 - s) * deposit)) within 1 hour separately
  clause custody "The escrow releases nothing before an acceptance or a ruling, and never more or less than it holds":
    always (count(accept | rule(_)) = 0 => F(release(_, _))) and always F(release(?x, ?y) where (x + y != deposit))
}

// The check-in desk of check_in.cl without its conflict: the rule on excess
// baggage now comes before the right to a boarding pass.

party crew, passenger, airline

action open_desk, close_desk, check_passport, weigh_bags, issue_pass, refuse by crew
action arrive, pay_excess by passenger
action fine by airline
conflict open_desk # close_desk
conflict issue_pass # refuse

fact valid_passport, overweight

contract check_in {
  clause checks "While the desk is open, each passenger's passport and bags are checked":
    always [open_desk . (!close_desk)* . arrive & !close_desk](O(check_passport & weigh_bags) else O(fine))

  clause boarding "A valid passport gets a boarding pass, and any other is refused":
    always [check_passport]((valid_passport => O(issue_pass)) and (!valid_passport => O(refuse)))

  clause excess "With overweight bags there is no pass before the excess is paid" overrides boarding:
    always [weigh_bags](overweight => [(!pay_excess)*]F(issue_pass))
}

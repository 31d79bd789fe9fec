// An airline's check-in desk, after the CL case study by Fenech, Pace and
// Schneider. It has a conflict: find it with `clprove conflicts`.
// check_in_repaired.cl mends it.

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

  clause excess "With overweight bags there is no pass before the excess is paid":
    always [weigh_bags](overweight => [(!pay_excess)*]F(issue_pass))
}

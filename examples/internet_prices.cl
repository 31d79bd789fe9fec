// An Internet provider's contract, after the example in Gerardo Schneider's
// tutorial on CL, with prices and traffic limits filled in.

party client, provider

const price: Real = 19.90 // for a period of heavy use
const normal_limit: Int = 100 // gigabytes
const hard_limit: Int = 500

var traffic: Int
assume traffic_is_counted_upwards: traffic >= 0

action pay(amount: Real), delay, notify, lower, misinform by client
action suspend by provider

define heavy := traffic > normal_limit
define postpones := delay & notify

contract internet {
  clause honesty "The client gives no false information, or the provider may suspend the service":
    always (F(misinform) else P(suspend))
  clause heavy_use "Heavy use is paid at once, unless the client announces a delay":
    always (heavy => O(pay(price) + postpones))
  clause delayed "After a delay the client lowers the traffic and pays double, or else pays triple":
    always [postpones]((O(lower) else O(pay(3 * price))) and [lower]O(pay(2 * price)))
  clause lowering "Lowering brings the traffic back to normal":
    always F(lower where (heavy))
  clause overload "Beyond the hard limit the provider may suspend the service":
    always (traffic > hard_limit => P(suspend))
  clause ceiling "No single payment is above 60":
    always F(pay(?x) where (x > 60))
}

satisfy can_be_kept: internet and traffic = 150 and <postpones . lower . pay(39.80)>ok

theorem paying_is_an_option: internet and traffic >= 101 => P(pay(19.90))
refute the_limit_itself_is_free: internet and traffic >= 100 => P(pay(19.90))
theorem overload_is_heavy_use: internet => always (traffic > hard_limit => P(suspend) and P(pay(price)))

theorem stubborn_client: internet => always [postpones][!lower]O(pay(59.70))
theorem delay_costs_more: internet => always [postpones][any]O(pay(?x) where (x >= 2 * price))
refute delay_costs_triple: internet => [postpones][any]O(pay(?x) where (x >= 3 * price))

theorem lowering_works: internet => always [lower](ok => !heavy)
theorem no_fourfold_charge: internet => always !P(pay(4 * price))

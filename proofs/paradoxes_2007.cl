// The six paradoxes in the semantics of 2007; paradoxes.cl tells their stories.
//
// All six are avoided here too. The near forms differ: a step matches only its
// exact multiset, and a norm cannot hold | or !.
semantics cl2007

action mail, burn, sofa, bed, meet, stay, help, rob, go, tell, kill, gently
fact robbed
conflict meet # stay

// ---- Ross

refute ross: O(mail) => O(mail + burn)
refute ross_in_general(α: Action, β: Action): O(α) => O(α + β)

// The price: an obliged choice obliges each branch, and so is no choice.
theorem choice_obliges_each(α: Action, β: Action): O(α + β) <=> O(α) and O(β)

// The near form, with `or` between the norms.
theorem ross_near(α: Action, β: Action): O(α) => O(α) or O(β)

// ---- Free choice

refute free_choice: P(sofa) => P(sofa + bed)
refute anything_goes: P(sofa) => P(bed)
theorem free_choice_as_meant(α: Action, β: Action): P(α + β) <=> P(α) and P(β)

// The near form. The paradox has moved to F: to forbid one act is to forbid every choice that holds it.
theorem free_choice_near(α: Action, β: Action): F(α) => F(α + β)

// ---- Sartre

satisfy sartre: O(meet + stay)
theorem sartre_near(α: Action): O(α) and F(α) => false

// Two duties speak of two successors, so they do not clash even when their acts do.
satisfy sartre_two_duties: O(meet) and O(stay)

// ---- The Good Samaritan

refute samaritan: robbed and (robbed => O(help)) => O(rob)

// The near form of the default semantics fails, since {help, rob} is not {rob}. Only the mark remains.
refute samaritan_near: O(help & rob) => O(rob)
theorem samaritan_near_marks_the_robbery: O(help & rob) => <help & rob>O_rob

// ---- Chisholm

define chisholm := O(go) and [go]O(tell) and [!go]F(tell)

refute chisholm_no_duty_to_tell: chisholm => [!go]O(tell)
satisfy chisholm_can_be_violated: chisholm and <!go>true

// The near form. Were the duty to tell owed after every step, one could not stay at home.
theorem chisholm_near: next O(tell) and [!go]F(tell) and <!go>true => false

// ---- The gentle murderer

define murderer := F(kill) else O(gently)

refute murderer_need_not_kill: murderer and <kill>true => O(kill)
satisfy murderer_can_kill: murderer and <kill>true
theorem murderer_in_general(α: Action, C: Formula): (F(α) else C) => !O(α)

// The near form is no contradiction here: killing gently is another step than killing.
satisfy murderer_near: F(kill) and O(kill & gently)

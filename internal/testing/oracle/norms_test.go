package oracle

import (
	"fmt"
	"slices"
	"strings"
)

// A norm is what is left of a formula: a norm in force, or a box that waits for a step.
type norm struct {
	*formula
	op      operator
	choices [][]*step
	left    int   // steps, counting the next; or midnights that it outlasts
	x       uint8 // the action pay(x)
	ends    []*step
	options [][]norm // of an `or`
	lifted  uint8    // the matches that an override lifts for the next step; all bits if it is suspended
	held    bool     // a deadline that waits for an override to end
	key     string
}

func (n norm) keyed() norm {
	n.lifted, n.key = 0, fmt.Sprintf("%p %v", n.formula, []any{n.op, n.choices, n.left, n.x, n.ends, n.held})
	for _, option := range n.options {
		n.key += "(" + keyOf(option) + ")"
	}
	return n
}

func keyOf(norms []norm) string {
	var keys []string
	for _, n := range norms {
		keys = append(keys, n.key)
	}
	return strings.Join(keys, ";")
}

func set(norms []norm) []norm {
	slices.SortFunc(norms, func(m, n norm) int { return strings.Compare(m.key, n.key) })
	return slices.CompactFunc(norms, func(m, n norm) bool { return m.key == n.key })
}

// start returns what a formula puts in force where the fact has the value p. A period has already lost so many days.
func (n norm) start(f *formula, p bool, lost int) []norm {
	n = norm{formula: f, op: f.op, choices: f.choices, left: f.n, x: n.x, ends: n.ends}
	switch f.op {
	case both:
		return slices.Concat(n.start(f.operands[0], p, lost), n.start(f.operands[1], p, lost))
	case either:
		return n.oneOf([][]norm{n.start(f.operands[0], p, lost), n.start(f.operands[1], p, lost)})
	case given:
		if p != (f.n == 1) {
			return nil
		}
		return n.start(f.operands[0], p, lost)
	case endsOn:
		n.ends = append(slices.Clone(n.ends), f.choices[0][0])
		return n.start(f.operands[0], p, lost)
	case star:
		return append(n.start(f.operands[0], p, lost), n.keyed())
	case withinDays, permittedDays, forbiddenDays:
		n.left -= lost
	}
	return []norm{n.keyed()}
}

// oneOf returns an `or` between what is left of its alternatives. One that asks nothing settles it.
func (n norm) oneOf(options [][]norm) []norm {
	for i := range options {
		if options[i] = set(options[i]); len(options[i]) == 0 {
			return nil
		}
	}
	n.options = options
	return []norm{n.keyed()}
}

// operand returns what the reparation of a norm, or the formula after a box, puts in force.
func (n norm) operand(p bool, lost int) []norm {
	if n.operands == nil {
		return nil
	}
	return n.start(n.operands[0], p, lost)
}

// follow returns the matches by which a move finishes a choice, and the rests of those that it only begins.
func (n norm) follow(m move) (finished uint8, rests [][]*step) {
	for _, choice := range n.choices {
		if matches := choice[0].matches(m, n.x); len(choice) == 1 {
			finished |= matches
		} else if matches != 0 {
			rests = append(rests, choice[1:])
		}
	}
	return finished, rests
}

// breaks reports whether a move goes against a norm, whatever would end it.
func (n norm) breaks(m move) bool {
	switch finished, rests := n.follow(m); {
	case n.op == forbidden || n.op == forbiddenDays:
		return finished&^n.lifted != 0
	case n.op == obliged || n.op == withinSteps && n.left == 1:
		return finished == 0 && rests == nil && n.lifted == 0
	}
	return false
}

// offers returns the steps that must be open.
func (n norm) offers() (firsts []*step) {
	if n.lifted == 0 && (n.op == obliged || n.op == permitted || n.op == permittedDays || n.op == withinSteps && n.left == 1) {
		for _, choice := range n.choices {
			firsts = append(firsts, choice[0])
		}
	}
	return firsts
}

// An outcome is what a transition makes of some norms.
type outcome struct {
	violated       bool
	stays, repairs []norm
}

func (o outcome) inForce() []norm { return set(slices.Concat(o.stays, o.repairs)) }

// react applies a transition, given what it does to a norm that is no `or`.
func react(norms []norm, single func(norm) outcome) (all outcome) {
	for _, n := range norms {
		var o outcome
		var left, fallen [][]norm
		for _, option := range n.options {
			if o := react(option, single); o.violated {
				fallen = append(fallen, o.repairs)
			} else {
				left = append(left, o.stays)
			}
		}
		switch {
		case left != nil:
			o.stays = n.oneOf(left)
		case fallen != nil:
			o = outcome{violated: true, repairs: n.oneOf(fallen)}
		default:
			o = single(n)
		}
		all = outcome{all.violated || o.violated, append(all.stays, o.stays...), append(all.repairs, o.repairs...)}
	}
	return all
}

func (n norm) afterMove(m move) (o outcome) {
	if slices.ContainsFunc(n.ends, func(g *step) bool { return g.matches(m, n.x) != 0 }) {
		return o
	}
	if o.violated = n.breaks(m); o.violated {
		o.repairs = n.operand(m.p, 0)
	}
	finished, rests := n.follow(m)
	stays := rests != nil
	switch n.op {
	case obliged:
		if finished != 0 {
			n.op = permitted
		}
	case withinSteps:
		if n.left--; n.lifted != 0 {
			n.left = n.n
		}
		stays, rests = finished == 0 && n.left > 0, n.choices
	case eventually, withinDays:
		stays, rests = finished == 0, n.choices
	case permittedDays, forbiddenDays:
		stays, rests = true, n.choices
	case box:
		if finished != 0 {
			o.stays = n.operand(m.p, 0)
		}
	case star:
		if finished != 0 {
			o.stays = n.start(n.formula, m.p, 0)
		}
	case each:
		for _, n.x = range []uint8{pay0, pay1} {
			if m.done&n.x != 0 {
				o.stays = append(o.stays, n.operand(m.p, 0)...)
			}
		}
	}
	if n.choices = rests; stays {
		o.stays = append(o.stays, n.keyed())
	}
	return o
}

func (n norm) afterMidnight(p bool) outcome {
	switch {
	case n.op != withinDays && n.op != permittedDays && n.op != forbiddenDays:
	case n.held:
	case n.left > 0:
		n.left--
	case n.op == withinDays:
		return outcome{violated: true, repairs: n.operand(p, 1)}
	default:
		return outcome{}
	}
	return outcome{stays: []norm{n.keyed()}}
}

// renewed reports whether the norm lasts, and is not just the rest of a sequence.
func (n norm) renewed() bool { return n.lasts && &n.choices[0] == &n.formula.choices[0] }

// blocked returns what one or two norms want and together cannot have: any step at all, or an offer.
func blocked(moves []move, norms ...norm) (wishes []func(move) bool) {
	for i, n := range norms {
		wanted := append(n.offers(), anyStep)
		// Steps or days to spare are no use against a norm that lasts as long.
		if other := norms[len(norms)-1-i]; n.op == withinSteps && n.lifted == 0 && other.renewed() ||
			n.op == withinDays && other.op == forbiddenDays && (n.held || n.left <= other.left) {
			wanted = append(wanted, n.choices[0][0])
		}
		for _, g := range wanted {
			wish := func(m move) bool { return g.matches(m, n.x) != 0 && !n.breaks(m) }
			if !slices.ContainsFunc(moves, func(m move) bool {
				return wish(m) && !slices.ContainsFunc(norms, func(other norm) bool { return other.breaks(m) })
			}) {
				wishes = append(wishes, wish)
			}
		}
	}
	return wishes
}

// lifts returns the matches of another norm that an overriding one lifts.
func (n norm) lifts(other norm, moves []move) (lifted uint8) {
	other.lifted = 0
	if blocked(moves, n) != nil || blocked(moves, other) != nil {
		return 0
	}
	for _, wish := range blocked(moves, n, other) {
		if other.op != forbidden && other.op != forbiddenDays {
			return 0xff
		}
		for _, m := range moves {
			spare := slices.ContainsFunc(moves, func(less move) bool { return less.done&m.done == less.done && less.done != m.done && wish(less) })
			if matches, _ := other.follow(m); wish(m) && !spare {
				lifted |= matches
			}
		}
	}
	return lifted
}

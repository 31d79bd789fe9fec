package monitor

import "slices"

// A debt is a violation, or the union of two debts. The instances that make up
// its reparation hold it, and it is repaired when the last of them has gone.
// The nil debt is none.
type debt struct {
	violation *Violation
	parts     [2]*debt
	holders   int
	spoilt    bool
}

func (d *debt) hold() {
	if d != nil {
		d.holders++
	}
}

// letGo undoes a hold on a debt that something else holds too.
func (d *debt) letGo() {
	if d != nil {
		d.holders--
	}
}

// with returns the union of a debt that is held with another, and holds that instead.
func (d *debt) with(e *debt) *debt {
	if e == nil || e == d || d != nil && slices.Contains(d.parts[:], e) {
		return d
	}
	e.hold()
	if d == nil {
		return e
	}
	return &debt{parts: [2]*debt{d, e}, holders: 1}
}

func (d *debt) release(l *ledger) {
	if d != nil {
		d.settle(l, Repaired, (*debt).lose)
	}
}

// lose takes away a hold, and reports whether it was the last.
func (d *debt) lose() bool {
	d.holders--
	return d.holders == 0
}

func (d *debt) spoil(l *ledger) {
	d.settle(l, Unrepaired, func(d *debt) bool {
		first := !d.spoilt
		d.spoilt = true
		return first
	})
}

// settle gives a status to the open violations that it reaches through debts that pass the test.
func (d *debt) settle(l *ledger, status Status, passes func(*debt) bool) {
	var later []*debt
	for d != nil {
		next := (*debt)(nil)
		switch v := d.violation; {
		case !passes(d):
		case v == nil:
			next = d.parts[0]
			later = append(later, d.parts[1])
		case v.Status == Open:
			v.Status, v.Settled, l.settled = status, l.origin(), append(l.settled, v)
		}
		d = next
		if d == nil && len(later) > 0 {
			d, later = later[len(later)-1], later[:len(later)-1]
		}
	}
}

package reach

// horizon is how many steps [System.Earliest] looks ahead. Each costs a pass over the circuit.
const horizon = 32

// Earliest returns, for each target, a length below which no run reaches it.
// It follows the latches whose values do not depend on any input yet.
func (s *System) Earliest(targets []Lit) []int {
	possible := make([]bool, 2*len(s.wires)) // by Lit
	next := make([]bool, len(possible))
	for i, w := range s.wires {
		next[2*i], next[2*i+1] = w.kind != Latch || w.initial, w.kind != Latch || !w.initial
	}
	earliest := make([]int, len(targets))
	for steps := range horizon {
		copy(possible, next)
		possible[False] = false
		for i, w := range s.wires { // a gate comes after its operands
			if w.kind == Gate {
				possible[2*i], possible[2*i+1] = possible[w.a] && possible[w.b], possible[w.a.Not()] || possible[w.b.Not()]
			}
		}
		for i, w := range s.wires {
			if w.kind == Latch {
				next[2*i], next[2*i+1] = possible[w.a], possible[w.a.Not()]
			}
		}
		for i, target := range targets {
			if earliest[i] == steps && !possible[target] {
				earliest[i]++
			}
		}
	}
	return earliest
}

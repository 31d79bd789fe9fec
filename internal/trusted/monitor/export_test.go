package monitor

import "testing"

// WakeAll has the next transition judge every instance and compute everything anew, as if there were no index.
func (m *Monitor) WakeAll() {
	for l := range m.waiting.all {
		m.fire(l.key)
	}
	for c := range m.allCells {
		c.rouse()
		c.alarm.rouse()
	}
}

// Load returns how many cells the next step must judge, and how many entries the tables hold.
func (m *Monitor) Load() (awake, held int) {
	held = m.cells.count + m.waiting.count + m.early.size() + m.late.size()
	for _, v := range m.variables {
		held += v.table.count
	}
	for _, h := range m.keeper.histories {
		held += len(h.window.all)
	}
	return len(m.awake), held
}

// Busy returns how many cells the last step judged or left awake.
func (m *Monitor) Busy() int { return len(m.reacted) + len(m.awake) }

// Inline sets the size above which a condition becomes a function, for the rest of a test.
func Inline(t *testing.T, size int) {
	usual := maxInlined
	t.Cleanup(func() { maxInlined = usual })
	maxInlined = size
}

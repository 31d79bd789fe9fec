package monitor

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
	held = m.cells.count + m.waiting.count + len(m.early.values) + len(m.late.values)
	for _, v := range m.variables {
		held += v.table.count
	}
	for _, h := range m.keeper.histories {
		held += len(h.window.all)
	}
	return len(m.awake), held
}

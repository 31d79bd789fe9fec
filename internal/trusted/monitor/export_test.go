package monitor

// WakeAll has the next transition judge every instance and compute everything anew, as if there were no index.
func (m *Monitor) WakeAll() {
	for key := range m.waiting {
		m.fire(key)
	}
	for c := range m.allCells {
		c.rouse()
		c.alarm.rouse()
	}
}

// Load returns how many cells the next step must judge, and how many entries the tables hold.
func (m *Monitor) Load() (awake, held int) {
	held = len(m.cells) + len(m.waiting) + len(m.early.values) + len(m.late.values)
	for _, v := range m.variables {
		held += len(v.table)
	}
	for _, h := range m.keeper.histories {
		held += len(h.window.all)
	}
	return len(m.awake), held
}

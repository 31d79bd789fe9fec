package monitor

// WakeAll has the next step judge every instance, as if there were no indexes.
func (m *Monitor) WakeAll() { m.wakeAll() }

// Load returns how many cells the next step must judge, and how many entries the indexes hold.
func (m *Monitor) Load() (awake, indexed int) {
	return len(m.awake), len(m.cells) + len(m.waiting) + len(m.timers.all)
}

package smt

import "context"

// Forget makes later cores and models independent of all that has been asked so
// far. If Z3 has been used, that costs it a few milliseconds.
func (s *Session) Forget(ctx context.Context) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.memory = memory{}
	if s.process == nil || s.process.scopes == 0 {
		return
	}
	s.process.scopes = 0
	// A failure ends the process, and the next one starts afresh too.
	_ = s.ask(ctx, "(reset)\n"+preamble+"(get-info :version)", func(r reply) bool {
		_, ok := r.info(":version")
		return ok
	})
}

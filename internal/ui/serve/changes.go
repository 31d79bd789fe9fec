package serve

import (
	"fmt"
	"net/http"
	"sync"
)

// changes counts the times that a page may have become out of date.
type changes struct {
	mu    sync.Mutex
	count int
	next  chan struct{} // closed by the next change; nil if nobody waits
}

func (c *changes) announce() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.count++; c.next != nil {
		close(c.next)
		c.next = nil
	}
}

func (c *changes) version() int {
	count, _ := c.await()
	return count
}

func (c *changes) await() (count int, next <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.next == nil {
		c.next = make(chan struct{})
	}
	return c.count, c.next
}

// stream sends the count as a server-sent event, now and whenever it has risen.
func (c *changes) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		count, next := c.await()
		fmt.Fprintf(w, "data: %d\n\n", count)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-next:
		case <-r.Context().Done():
			return
		}
	}
}

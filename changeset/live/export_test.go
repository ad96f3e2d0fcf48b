package live

import (
	"errors"
	"time"
)

// ThrottleLimit replaces how long a request waits out throttling, and with it the pauses.
func ThrottleLimit(d time.Duration) Option { return Option{func(c *config) { c.throttleLimit = d }} }

// BriefWait replaces how long an edit waits for a successor that nothing has announced.
func BriefWait(d time.Duration) Option { return Option{func(c *config) { c.briefWait = d }} }

// Hold keeps the zone's edits from being planned until release is called.
func (c *Coordinator) Hold(zoneID string) (release func()) {
	c.workers.Wait() // for the last edits' worker to end
	c.mu.Lock()
	defer c.mu.Unlock()
	q := c.queue(zoneID)
	q.working = true
	return func() { c.workers.Go(q.work) }
}

// Queued returns how many of the zone's edits are unfinished, and how many of those
// have been found blocked.
func (c *Coordinator) Queued(zoneID string) (unfinished, blocked int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range c.queue(zoneID).edits {
		if e.stage != finished {
			unfinished++
		}
		if e.stage != finished && e.blocked != nil {
			blocked++
		}
	}
	return unfinished, blocked
}

// Starts returns the set identifiers at which the next listing starts its walks.
func (z *Zone) Starts() []string {
	var ids []string
	for _, p := range z.layout.Load().starts {
		ids = append(ids, p.setID)
	}
	return ids
}

// HeldBack returns how many of the zone's edits have had to wait for a successor.
func (c *Coordinator) HeldBack(zoneID string) (n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range c.queue(zoneID).edits {
		if e.stage != finished && errors.Is(e.blocked, errAwaitsSuccessor) {
			n++
		}
	}
	return n
}

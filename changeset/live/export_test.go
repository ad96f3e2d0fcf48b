package live

// Hold keeps the zone's edits from being planned until release is called.
func (c *Coordinator) Hold(zoneID string) (release func()) {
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
		if !e.finished {
			unfinished++
		}
		if !e.finished && e.blocked != nil {
			blocked++
		}
	}
	return unfinished, blocked
}

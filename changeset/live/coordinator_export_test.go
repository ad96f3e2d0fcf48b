package live

// Hold keeps the zone's edits from being planned until release is called.
func (c *Coordinator) Hold(zoneID string) (release func()) { return c.Zone(zoneID).queue.Pause() }

// Queued returns how many of the zone's edits are unfinished, and how many of those
// have had to wait.
func (c *Coordinator) Queued(zoneID string) (unfinished, blocked int) {
	unfinished, blocked, _ = c.Zone(zoneID).queue.Count()
	return unfinished, blocked
}

// HeldBack returns how many of the zone's edits have had to wait for a successor.
func (c *Coordinator) HeldBack(zoneID string) int {
	_, _, heldBack := c.Zone(zoneID).queue.Count()
	return heldBack
}

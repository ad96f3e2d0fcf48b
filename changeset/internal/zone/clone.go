package zone

import "maps"

// Clone returns a Coverage that can grow without changing c.
func (c *Coverage) Clone() Coverage {
	return Coverage{next: maps.Clone(c.next), subtrees: maps.Clone(c.subtrees)}
}

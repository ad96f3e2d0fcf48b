package live

import "time"

// BriefWait replaces how long an edit waits for a replacement that nothing has announced.
func BriefWait(d time.Duration) Option { return Option{func(c *config) { c.briefWait = d }} }

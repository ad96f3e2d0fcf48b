package live

import (
	"time"

	"github.com/r53plan/r53plan/changeset"
)

// An Option configures a [Zone] or a [Coordinator]. The zero Option does nothing.
type Option struct{ apply func(*config) }

type config struct {
	limiter        Limiter
	progress       func(done, total int)
	planOptions    []changeset.Option
	waitInSync     time.Duration
	grace          time.Duration
	gather         time.Duration
	patience       time.Duration
	attempts       int
	skipAliasScan  bool
	allowUnguarded bool
}

func newConfig(opts []Option) config {
	c := config{grace: 10 * time.Second, gather: 100 * time.Millisecond, patience: 30 * time.Second}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&c)
		}
	}
	if c.limiter == nil {
		c.limiter = NewLimiter()
	}
	return c
}

// Pace replaces the limiter. The service's rates are per account, so handles on
// one account's zones should share one.
func Pace(l Limiter) Option { return Option{func(c *config) { c.limiter = l }} }

// Progress has report called after each batch that is applied, or is found to be.
func Progress(report func(done, total int)) Option {
	return Option{func(c *config) { c.progress = report }}
}

// PlanWith gives options to every plan and preview, ahead of the call's own.
func PlanWith(opts ...changeset.Option) Option {
	return Option{func(c *config) { c.planOptions = append(c.planOptions, opts...) }}
}

// WaitInSync waits, once and for at most timeout, until the last batch has reached
// all of Route 53's name servers. See [Result.InSync].
func WaitInSync(timeout time.Duration) Option {
	return Option{func(c *config) { c.waitInSync = timeout }}
}

// Grace is how long a cancelled call may go on, to finish the request that is
// under way and to learn what became of it. The default is 10 seconds.
func Grace(d time.Duration) Option { return Option{func(c *config) { c.grace = d }} }

// Attempts bounds how often a call plans, when its plans turn out stale. The
// default is 5, but 100 for edits of one name, where contention is ordinary.
func Attempts(n int) Option { return Option{func(c *config) { c.attempts = max(n, 1) }} }

// SkipAliasScan removes groups without first listing the whole zone for aliases
// that point at them. Such an alias is then left dangling, unnoticed.
func SkipAliasScan() Option { return Option{func(c *config) { c.skipAliasScan = true }} }

// AllowUnguarded lets [Zone.Edit] write by UPSERT, which can overwrite an edit
// made at the same moment.
func AllowUnguarded() Option { return Option{func(c *config) { c.allowUnguarded = true }} }

// Gather is how long a [Coordinator] lets edits collect before it plans them. The
// default is 100 milliseconds.
func Gather(d time.Duration) Option { return Option{func(c *config) { c.gather = d }} }

// Patience is how long a blocked edit waits in a [Coordinator] for the edit that
// would unblock it. The default is 30 seconds.
func Patience(d time.Duration) Option { return Option{func(c *config) { c.patience = d }} }

package live

import (
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
)

// An Option configures a [Zone] or a [Coordinator]. The zero Option does nothing.
type Option struct{ apply func(*config) }

type config struct {
	limiter        Limiter
	progress       func(done, total int)
	throttled      func(pause time.Duration)
	planOptions    []changeset.Option
	throttleLimit  time.Duration // how long one request waits out throttling
	waitInSync     time.Duration
	grace          time.Duration
	gather         time.Duration
	patience       time.Duration
	briefWait      time.Duration // for a successor that nothing has announced
	attempts       int
	skipAliasScan  bool
	allowUnguarded bool
}

func newConfig(opts []Option) *config {
	c := &config{
		throttleLimit: 2 * time.Minute, grace: 10 * time.Second,
		gather: 100 * time.Millisecond, patience: 30 * time.Second, briefWait: time.Second,
	}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(c)
		}
	}
	if c.limiter == nil {
		c.limiter = NewLimiter()
	}
	return c
}

// settings returns the options of a plan: the handle's, and then the call's. Keys do not
// add up: the call's replace the handle's.
func (c *config) settings(call []changeset.Option) option.Config {
	cfg := option.Collect(c.planOptions).Clone()
	if option.Collect(call).ByKeys {
		cfg.Keys = nil
	}
	option.Apply(&cfg, call)
	cfg.OfHandle = true
	return cfg
}

// settingsOfChanges is settings for a call that names what it changes, and so has no use
// for the handle's keys.
func (c *config) settingsOfChanges(call []changeset.Option) option.Config {
	if option.Collect(call).ByKeys {
		return c.settings(call)
	}
	return c.settingsOfKeys(call)
}

// settingsOfKeys is settings for a call that takes whatever is at its keys.
func (c *config) settingsOfKeys(call []changeset.Option) option.Config {
	cfg := c.settings(call)
	cfg.ByKeys, cfg.Keys = false, nil
	return cfg
}

// asOption returns the option that replaces all before it by cfg.
func asOption(cfg option.Config) changeset.Option {
	return changeset.Option(option.New(func(c *option.Config) { *c = cfg.Clone() }))
}

// Pace replaces the limiter. The service's rates are per account, so handles on
// one account's zones should share one.
func Pace(l Limiter) Option { return Option{func(c *config) { c.limiter = l }} }

// Progress has report called after each batch that is applied, or is found to be.
func Progress(report func(done, total int)) Option {
	return Option{func(c *config) { c.progress = report }}
}

// Throttled has report called before each pause that waits out the service's throttling,
// which a request does for up to two minutes. It must be safe for concurrent use.
func Throttled(report func(pause time.Duration)) Option {
	return Option{func(c *config) { c.throttled = report }}
}

// PlanWith gives options to every plan and preview, ahead of the call's own, and to the
// check of a saved plan. A [changeset.Own] among them narrows a call that has no keys of
// its own, and never widens one.
func PlanWith(opts ...changeset.Option) Option {
	return Option{func(c *config) { c.planOptions = append(c.planOptions, opts...) }}
}

// WaitInSync waits, once and for at most timeout, until the last batch has reached
// all of Route 53's name servers. A call then returns nil only if it saw that, or had
// nothing to change; see [ErrNotInSync].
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

// Patience is how long an edit waits in a [Coordinator] for another: one that would
// unblock it, or its announced successor. The default is 30 seconds.
func Patience(d time.Duration) Option { return Option{func(c *config) { c.patience = d }} }

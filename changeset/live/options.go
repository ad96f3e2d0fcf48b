package live

import (
	"errors"
	"fmt"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
)

// An Option configures a [Zone], a [Directory] or a [Coordinator]. [Gather] and [Patience]
// are only for a Coordinator: given to anything else, they make its calls fail. The zero
// Option does nothing.
type Option struct{ apply func(*config) }

// A config is the sum of some options. It does not change once a handle has it.
type config struct {
	// err is set if an option does nothing for the user of the config. Every call returns it.
	err  error
	user configUser
	// listed says that Route 53 has described the zones. A caller may leave Private unset.
	listed bool
	// longLived says that the handles are probably a controller's; see read.Zone.LongLived.
	longLived bool

	pacer          service.Pacer
	sending        apply.Options
	planOptions    []changeset.Option
	allowUnguarded bool
	skipRecheck    bool
	attempts       int // Zero leaves each call its default.

	gather    time.Duration
	patience  time.Duration
	briefWait time.Duration // A coordinator waits so long for a replacement that nothing has announced.
}

// A configUser is what a config is made for.
type configUser uint8

const (
	forZone configUser = iota // That includes a directory, whose options go to its zones.
	forCoordinator
)

func newConfig(opts []Option, user configUser) *config {
	c := &config{
		user:    user,
		pacer:   service.Pacer{ThrottleLimit: service.DefaultThrottleLimit},
		sending: apply.Options{Grace: 10 * time.Second, Aliases: read.ScanAliases},
		gather:  100 * time.Millisecond, patience: 30 * time.Second, briefWait: time.Second,
	}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(c)
		}
	}
	if c.pacer.Limiter == nil {
		c.pacer.Limiter = service.NewLimiter()
	}
	return c
}

// settings returns the options of a plan: the handle's, and then the call's. Owned keys do
// not add up: the call's replace the handle's.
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
// for the handle's owned keys.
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

// Pace replaces the limiter, which by default is a [NewLimiter] of its own. Route 53's rates
// are per account, so handles on one account's zones should share one.
func Pace(l Limiter) Option { return Option{func(c *config) { c.pacer.Limiter = l }} }

// ThrottleLimit bounds how long one request is sent again while Route 53 throttles it. The
// default is two minutes. With zero, the first throttling error is returned.
func ThrottleLimit(d time.Duration) Option {
	return Option{func(c *config) { c.pacer.ThrottleLimit = d }}
}

// Throttled has report called before each pause for throttling; see [ThrottleLimit]. The
// function must be safe for concurrent use.
func Throttled(report func(pause time.Duration)) Option {
	return Option{func(c *config) { c.pacer.Throttled = report }}
}

// BeforeBatch has hook called just before a batch is first sent, for example to write an undo
// log. The batch is p.Batches()[batch], and p has the zone's ID. For [Zone.Apply], p is the
// whole plan. A call that plans for itself can pass several plans, or parts of them.
//
// The hook is not called for a batch that is known to be applied already. If it returns an
// error, the batch is not sent and the call fails with that error.
func BeforeBatch(hook func(p *changeset.Plan, batch int) error) Option {
	if hook == nil {
		return Option{}
	}
	return Option{func(c *config) {
		c.sending.BeforeBatch = func(p *plan.Plan, batch int) error { return hook((*changeset.Plan)(p), batch) }
	}}
}

// Progress has report called after each batch that is applied, or is found to be. The total
// can change when a call plans again.
func Progress(report func(done, total int)) Option {
	return Option{func(c *config) { c.sending.Progress = report }}
}

// PlanWith gives options to every plan and preview, ahead of the call's own, and to the
// check of a saved plan. A [changeset.Own] among them narrows a call that has no keys of
// its own, and never widens one.
func PlanWith(opts ...changeset.Option) Option {
	return Option{func(c *config) { c.planOptions = append(c.planOptions, opts...) }}
}

// WaitInSync makes each call wait, for at most timeout, until its changes have reached all
// of Route 53's name servers. The call then returns nil only if it saw INSYNC, or had
// nothing to send; see [ErrNotInSync].
//
// If the reply with the change's ID is lost, the call gets another ID by replacing a record
// set with itself: one that it wrote, or else the SOA. [Zone.Apply] also waits before it
// returns a [*StaleError] for a batch that may have been committed.
func WaitInSync(timeout time.Duration) Option {
	return Option{func(c *config) { c.sending.WaitInSync = timeout }}
}

// Grace is how long a cancelled call may go on, to finish the request that is under way and
// to learn what became of it. The default is 10 seconds.
func Grace(d time.Duration) Option { return Option{func(c *config) { c.sending.Grace = d }} }

// Attempts bounds how often a call reads and plans, when someone else's edits make its plans
// stale. The default is 5, but 100 for [Zone.Edit] and the value calls, where that is common.
func Attempts(n int) Option { return Option{func(c *config) { c.attempts = max(n, 1) }} }

// SkipAliasScan lets a call stop a name from resolving without first listing the whole zone
// for what points at that name. An alias or a CNAME can then lose its target unnoticed.
func SkipAliasScan() Option {
	return Option{func(c *config) { c.sending.Aliases = read.SkipAliasScan }}
}

// SkipRecheck saves [Zone.Apply] a second listing of the zone. Use this when you apply each plan
// as soon as you have it. Apply then checks only a saved plan or an undo plan, and not even
// that if it has just passed [Zone.Check] on the same handle.
func SkipRecheck() Option { return Option{func(c *config) { c.skipRecheck = true }} }

// AllowUnguarded lets [Zone.Edit] and the value calls write by UPSERT, which is not
// conditional and can overwrite an edit made at the same moment; see [ErrUnguarded].
func AllowUnguarded() Option { return Option{func(c *config) { c.allowUnguarded = true }} }

// Gather is how long a [Coordinator] lets edits collect before it plans them. The default
// is 100 milliseconds. Only a Terraform provider needs it.
func Gather(d time.Duration) Option {
	return coordinatorOption("Gather", func(c *config) { c.gather = d })
}

// Patience is how long an edit waits in a [Coordinator] for another: one that would unblock
// it, or its announced replacement. The default is 30 seconds. Only a Terraform provider
// needs it.
func Patience(d time.Duration) Option {
	return coordinatorOption("Patience", func(c *config) { c.patience = d })
}

func coordinatorOption(name string, set func(*config)) Option {
	return Option{func(c *config) {
		if c.user != forCoordinator {
			c.err = errors.Join(c.err, fmt.Errorf("the option live.%s does nothing here: pass it only to live.NewCoordinator", name))
		}
		set(c)
	}}
}

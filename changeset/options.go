package changeset

import (
	"cmp"
	"unicode/utf8"

	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/internal/text"
)

// The service's limits.
const (
	maxElements  = 1000
	maxChars     = 32000
	maxComment   = 256
	defaultQuota = 10000
)

// An Option changes how a plan is made. With none, each choice is the cautious
// one. The zero Option does nothing.
type Option struct{ apply func(*config) }

type config struct {
	ownership
	allowed      Allowance
	defaultTTL   *int64
	comment      string
	limits       Limits
	ties         [][]string
	preferUpsert bool
	skipInvalid  bool
	expectOthers bool
}

func (c *config) configure(opts []Option) {
	c.limits = Limits{Elements: maxElements, Chars: maxChars, Sets: defaultQuota}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(c)
		}
	}
}

// An Allowance lifts one safe default. They combine with |.
type Allowance uint16

// The allowances. Route 53 would accept each of these, and each is a known way to
// an outage.
const (
	// EmptyDesired deletes sets although desired is empty.
	EmptyDesired Allowance = 1 << iota
	// MassRemoval removes ten or more names that are over 30% of those managed.
	MassRemoval
	// ApexChange writes the values of the apex NS and SOA.
	ApexChange
	// DanglingAlias removes the target of an alias that stays.
	DanglingAlias
	// DualstackRemoval drops "dualstack." from an AAAA alias.
	DualstackRemoval
	// WildcardGap spreads a branch under a wildcard over several batches, though
	// some of its names have no answer meanwhile.
	WildcardGap
	// Adoption takes over a desired set that exists and is not owned.
	Adoption
	// ChangedValues lets [Preview.Resolve] go on with a valid value that differs
	// from the previewed one.
	ChangedValues
)

// Allow lifts safe defaults.
func Allow(a Allowance) Option { return Option{func(c *config) { c.allowed |= a }} }

func (c *config) allows(a Allowance) bool { return c.allowed&a != 0 }

// DefaultTTL is the TTL of each desired set that has none and is not an alias.
func DefaultTTL(seconds int64) Option { return Option{func(c *config) { c.defaultTTL = &seconds }} }

// Comment is sent with every batch. It has at most 256 characters.
func Comment(s string) Option { return Option{func(c *config) { c.comment = s }} }

// PreferUpsert updates sets by UPSERT wherever that is known to work, for IAM
// policies that forbid deletes. Such steps are not guarded. A change of policy,
// of place in the group, or of a weighted or multivalue TTL still needs a DELETE.
func PreferUpsert() Option { return Option{func(c *config) { c.preferUpsert = true }} }

// Tie keeps the changes at the given names in one batch, such as a record and
// the TXT set that says who owns it. With [SkipInvalid], they are skipped together.
// A name may be relative to the zone.
func Tie(names ...string) Option {
	return Option{func(c *config) { c.ties = append(c.ties, names) }}
}

// SkipInvalid plans every name that can be planned, and lists the others in
// [Plan.Skipped]. A skipped name stays exactly as it is, and so does whatever
// depends on it or is tied to it.
//
// A record whose name is invalid or outside the zone may have been meant for any
// name, so while there is one, the removals that it could explain are skipped too.
func SkipInvalid() Option { return Option{func(c *config) { c.skipInvalid = true }} }

// Limits bound a plan's batches. A zero field keeps the service's limit.
type Limits struct {
	Elements int `json:"elements"`      // values and aliases in one batch, at most 1,000
	Chars    int `json:"chars"`         // characters of values in one batch, at most 32,000
	Sets     int `json:"sets,omitzero"` // the zone's quota of record sets, 10,000 unless raised
}

// Limit replaces the limits.
func Limit(l Limits) Option {
	return Option{func(c *config) {
		c.limits = Limits{cmp.Or(l.Elements, c.limits.Elements), cmp.Or(l.Chars, c.limits.Chars), cmp.Or(l.Sets, c.limits.Sets)}
	}}
}

func (l Limits) valid() bool {
	return l.Elements > 0 && l.Elements <= maxElements && l.Chars > 0 && l.Chars <= maxChars && l.Sets >= 0
}

func (p *planner) checkOptions() {
	if !p.limits.valid() {
		p.refusePlan(rule.Option, "limits %+v must be positive, and at most the service's %d elements and %d characters", p.limits, maxElements, maxChars)
	}
	if n := utf8.RuneCountInString(p.comment); n > maxComment {
		p.refusePlan(rule.LimitComment, "the comment has %d characters; the limit is %d", n, maxComment)
	}
	if !text.XML(p.comment) {
		p.refusePlan(rule.LimitComment, "the comment is not valid UTF-8 or holds a control character")
	}
	for _, err := range p.ownershipErrors {
		p.refusePlan(rule.Option, "%v", err)
	}
}

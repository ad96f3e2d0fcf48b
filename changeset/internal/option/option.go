// Package option holds the combined options of a plan. Package changeset makes
// the options that callers can give; package live adds some of its own.
package option

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// These are Route 53's limits.
const (
	MaxElements  = 1000
	MaxChars     = 32000
	MaxComment   = 256
	DefaultQuota = 10000
)

// Limits has the fields that changeset.Limits documents.
type Limits struct {
	Elements int `json:"elements"`
	Chars    int `json:"chars"`
	Sets     int `json:"sets,omitzero"`
	Changes  int `json:"changes,omitzero"`
}

// Valid reports whether Route 53 would accept a batch that keeps to l.
func (l Limits) Valid() bool {
	return l.Elements > 0 && l.Elements <= MaxElements && l.Chars > 0 && l.Chars <= MaxChars && l.Sets >= 0 && l.Changes >= 0
}

// A Pattern is the text given to Ignore or Only, and the types that it is for.
type Pattern struct {
	Text  string
	Types []types.RRType
}

// A Config is the sum of a call's options.
type Config struct {
	Allowed    problem.Allowance
	DefaultTTL *int64
	Comment    string
	Limits     Limits
	Ties       [][]string

	PreferUpsert, SkipInvalid, ExpectOthers, NoRemovals, KeepOtherTools bool

	// ByKeys says that of the record sets that exist, only Keys are the caller's.
	ByKeys        bool
	Keys          []normalize.Key
	Filters       []func(normalize.Key) bool
	Ignored, Only []Pattern

	// OfHandle says that the options of a live handle are among these. The planner does not
	// read it; a preview carries it, so that they are not added a second time.
	OfHandle bool
	// Within, if not nil, has the only names that the plan may change.
	Within map[normalize.Name]bool
	// Conditional says that Patch's changes are this library's own, and not a request that
	// a caller was going to send. An UPSERT then replaces the current record set on the
	// condition that it is unchanged, and each key may be already applied by itself.
	Conditional bool
	// Unbatched says that the changes are only judged, and that someone else decides their
	// batches: a saved plan, or Terraform.
	Unbatched bool
}

// Allows reports whether a safe default is lifted.
func (c *Config) Allows(a problem.Allowance) bool { return c.Allowed&a != 0 }

// RejectOthers returns a problem for each option in c that a call has no use for. Accepted has
// the names of the functions that make the options which it does use.
func (c *Config) RejectOthers(call string, accepted ...string) problem.List {
	given := map[string]bool{
		"Allow": c.Allowed != 0, "DefaultTTL": c.DefaultTTL != nil, "Comment": c.Comment != "", "Limit": c.Limits != defaults.Limits,
		"Tie": len(c.Ties) > 0, "PreferUpsert": c.PreferUpsert, "SkipInvalid": c.SkipInvalid, "ExpectOthers": c.ExpectOthers,
		"NoRemovals": c.NoRemovals, "KeepOtherTools": c.KeepOtherTools,
		"Own": c.ByKeys, "Manage": len(c.Filters) > 0, "Ignore": len(c.Ignored) > 0, "Only": len(c.Only) > 0,
	}
	var found problem.List
	for name, isGiven := range given {
		if isGiven && !slices.Contains(accepted, name) {
			p := problem.RejectPlan(rule.Option, "the option %s has no effect on %s", name, call)
			found = append(found, p.WithFix("give it only these: "+strings.Join(accepted, ", ")))
		}
	}
	return found.Sorted()
}

// An Option changes a Config. The zero Option does nothing.
type Option struct{ apply func(*Config) }

// New returns the Option that calls apply.
func New(apply func(*Config)) Option { return Option{apply} }

var defaults = Config{Limits: Limits{Elements: MaxElements, Chars: MaxChars, Sets: DefaultQuota}}

// Collect returns the sum of opts, which may be changeset's Options. The result may be
// shared, so change only a [Config.Clone] of it.
func Collect[O ~struct{ apply func(*Config) }](opts []O) *Config {
	if len(opts) == 0 {
		return &defaults
	}
	c := defaults
	Apply(&c, opts)
	return &c
}

// Apply adds opts to c.
func Apply[O ~struct{ apply func(*Config) }](c *Config, opts []O) {
	for _, opt := range opts {
		if apply := Option(opt).apply; apply != nil {
			apply(c)
		}
	}
}

// Clone returns a copy of c that more options can be added to.
func (c *Config) Clone() Config {
	clone := *c
	clone.Ties, clone.Keys, clone.Filters = slices.Clip(c.Ties), slices.Clip(c.Keys), slices.Clip(c.Filters)
	clone.Ignored, clone.Only, clone.Within = slices.Clip(c.Ignored), slices.Clip(c.Only), maps.Clone(c.Within)
	return clone
}

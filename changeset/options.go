package changeset

import (
	"cmp"
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
)

// An Option changes how a plan is made. With none, each choice is the cautious
// one. The zero Option does nothing.
type Option option.Option

func newOption(apply func(*option.Config)) Option { return Option(option.New(apply)) }

// An Allowance lifts one safe default. They combine with |.
type Allowance uint16

// The allowances. Route 53 would accept each of these, and each is a known way to
// an outage.
const (
	// EmptyDesired deletes sets although desired has none but the apex NS and SOA.
	EmptyDesired = Allowance(problem.EmptyDesired)
	// MassRemoval removes ten or more groups that are over 30% of those managed, or
	// three or more that are over half of the zone's. A group is a name and a type.
	MassRemoval = Allowance(problem.MassRemoval)
	// ApexChange writes the values of the apex NS and SOA.
	ApexChange = Allowance(problem.ApexChange)
	// DanglingAlias removes the target of an alias that stays.
	DanglingAlias = Allowance(problem.DanglingAlias)
	// DualstackRemoval drops "dualstack." from an AAAA alias.
	DualstackRemoval = Allowance(problem.DualstackRemoval)
	// WildcardGap spreads a branch under a wildcard over several batches, though
	// some of its names have no answer meanwhile.
	WildcardGap = Allowance(problem.WildcardGap)
	// Adoption takes over a set that is desired, or has a change, and is not owned.
	Adoption = Allowance(problem.Adoption)
	// ChangedValues lets [Preview.Resolve] go on with a valid value that differs
	// from the previewed one.
	ChangedValues = Allowance(problem.ChangedValues)
)

// String returns the allowances in words: "mass removal, adoption", or "none".
func (a Allowance) String() string { return problem.Allowance(a).Words() }

// MarshalText returns String.
func (a Allowance) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText undoes MarshalText.
func (a *Allowance) UnmarshalText(words []byte) error {
	parsed, err := problem.ParseAllowance(string(words))
	*a = Allowance(parsed)
	return err
}

// Allow lifts safe defaults.
func Allow(a Allowance) Option {
	return newOption(func(c *option.Config) { c.Allowed |= problem.Allowance(a) })
}

// DefaultTTL is the TTL of each set that has none and is not an alias.
func DefaultTTL(seconds int64) Option {
	return newOption(func(c *option.Config) { c.DefaultTTL = &seconds })
}

// Comment is sent with every batch. It has at most 256 characters.
func Comment(s string) Option { return newOption(func(c *option.Config) { c.Comment = s }) }

// PreferUpsert updates sets by UPSERT wherever that is known to work, for IAM
// policies that forbid deletes. Such steps are not guarded. A change of policy,
// of place in the group, or of a weighted or multivalue TTL still needs a DELETE.
func PreferUpsert() Option { return newOption(func(c *option.Config) { c.PreferUpsert = true }) }

// Tie keeps the changes at the given names in one batch, such as a record and
// the TXT set that says who owns it. With [SkipInvalid], they are skipped together.
// A name may be relative to the zone; an invalid one, or another zone's, is a problem.
func Tie(names ...string) Option {
	names = slices.Clone(names)
	return newOption(func(c *option.Config) { c.Ties = append(c.Ties, names) })
}

// SkipInvalid plans every name that can be planned, and lists the others in
// [Plan.Skipped]. A skipped name stays exactly as it is, and so does whatever
// depends on it or is tied to it. If eight rounds of skipping each find problems,
// every name is skipped.
//
// In [Diff], a record whose name is invalid or outside the zone may have been meant for
// any name, so while there is one, the removals that it could explain are skipped too.
func SkipInvalid() Option { return newOption(func(c *option.Config) { c.SkipInvalid = true }) }

// Limits bound a plan's batches. A zero field keeps the service's limit.
type Limits struct {
	Elements int `json:"elements"`         // values and aliases in one batch, at most 1,000
	Chars    int `json:"chars"`            // characters of values in one batch, at most 32,000
	Sets     int `json:"sets,omitzero"`    // the zone's quota of record sets, 10,000 unless raised
	Changes  int `json:"changes,omitzero"` // changes in one batch; a guarded update is two
}

// Limit replaces the limits.
func Limit(l Limits) Option {
	return newOption(func(c *option.Config) {
		c.Limits = option.Limits{
			Elements: cmp.Or(l.Elements, c.Limits.Elements), Chars: cmp.Or(l.Chars, c.Limits.Chars),
			Sets: cmp.Or(l.Sets, c.Limits.Sets), Changes: cmp.Or(l.Changes, c.Limits.Changes),
		}
	})
}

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

// An Allowance turns off one safe default; give it to [Allow]. Allowances combine with |.
type Allowance uint16

// The allowances. Route 53 would accept each of these, and each is a known cause of outages.
const (
	// EmptyDesired lets [Diff] delete record sets although desired has none but the apex NS and SOA.
	EmptyDesired Allowance = Allowance(problem.EmptyDesired)
	// MassRemoval lets [Diff] remove ten or more groups that are over 30% of those managed, or
	// three or more that are over half of the zone's. A group is the record sets of one name and type.
	MassRemoval Allowance = Allowance(problem.MassRemoval)
	// ApexChange lets a plan change the values of the apex NS and SOA.
	ApexChange Allowance = Allowance(problem.ApexChange)
	// DanglingAlias lets a plan remove the target of an alias that stays.
	DanglingAlias Allowance = Allowance(problem.DanglingAlias)
	// DualstackRemoval lets a plan drop "dualstack." from an AAAA alias.
	DualstackRemoval Allowance = Allowance(problem.DualstackRemoval)
	// WildcardGap lets a plan spread a branch under a wildcard over several batches, although
	// some of its names do not resolve meanwhile.
	WildcardGap Allowance = Allowance(problem.WildcardGap)
	// Adoption lets a plan change a record set that you ask for although [Own], [Ignore] or
	// [Manage] excludes it. It does not widen [Only].
	Adoption Allowance = Allowance(problem.Adoption)
	// ChangedValues lets [Preview.Resolve] go on with a valid value that differs from the
	// previewed one. Only a Terraform provider needs it.
	ChangedValues Allowance = Allowance(problem.ChangedValues)
)

// String returns the allowances in words: "mass removal, adoption", or "none".
func (a Allowance) String() string { return problem.Allowance(a).Words() }

// MarshalText returns String.
func (a Allowance) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText parses what MarshalText returns.
func (a *Allowance) UnmarshalText(words []byte) error {
	parsed, err := problem.ParseAllowance(string(words))
	*a = Allowance(parsed)
	return err
}

// Allow turns off safe defaults. Use this when a plan is rejected for something that you
// intend: [Problem.Allowance] says which allowance it needs.
func Allow(a Allowance) Option {
	return newOption(func(c *option.Config) { c.Allowed |= problem.Allowance(a) })
}

// DefaultTTL is the TTL of each record set that has none and is not an alias.
func DefaultTTL(seconds int64) Option {
	return newOption(func(c *option.Config) { c.DefaultTTL = &seconds })
}

// Comment is sent with every batch. It has at most 256 characters.
func Comment(s string) Option { return newOption(func(c *option.Config) { c.Comment = s }) }

// PreferUpsert writes new and changed record sets by UPSERT. Use this when an IAM policy
// allows UPSERT but not CREATE or DELETE. Such a step is unconditional, even where [Patch] was
// given a CREATE or a DELETE for it: it overwrites a concurrent edit.
//
// A removal still needs a DELETE. A DELETE and a CREATE are still needed to change a routing
// policy, a region, role or location, or a weighted or multivalue TTL, and for changes that
// would not fit a batch as UPSERTs, which count twice.
func PreferUpsert() Option { return newOption(func(c *option.Config) { c.PreferUpsert = true }) }

// Tie keeps the changes at the given names in one batch. Use this when they must succeed or
// fail together, as a record and the TXT record that says who owns it must. In [Patch], their
// conditions hold together too, and with [SkipInvalid] they are skipped together.
//
// A name may be relative to the zone. An invalid one, or another zone's, is a problem.
func Tie(names ...string) Option {
	names = slices.Clone(names)
	return newOption(func(c *option.Config) { c.Ties = append(c.Ties, names) })
}

// SkipInvalid plans every name that can be planned, and lists the others in [Plan.Skipped].
// Use this in a controller, where one bad record must not block the rest. A skipped name stays
// exactly as it is, and so does whatever depends on it or is tied to it. An invalid name such
// as "www..example.com" never causes the deletion of the record set that it was meant for.
//
// In package live it also skips the names that Route 53 rejects, with the rule
// service-refused and a cause that has AWS's error code. The error is nil then too, so always
// look at Skipped. IAM denies one name and every write with the same error, so a few changes
// that are all denied are skipped. The call fails once that is shown to be general: when 24
// names or ties are denied and none is accepted, or a write that was accepted is denied.
func SkipInvalid() Option { return newOption(func(c *option.Config) { c.SkipInvalid = true }) }

// Limits bound a plan's batches. A zero field keeps Route 53's limit.
type Limits struct {
	Elements int `json:"elements"`         // values and aliases in one batch, at most 1,000
	Chars    int `json:"chars"`            // characters of values in one batch, at most 32,000
	Sets     int `json:"sets,omitzero"`    // the zone's quota of record sets, 10,000 unless raised
	Changes  int `json:"changes,omitzero"` // changes in one batch; a conditional update is two
}

// Limit replaces the limits. Use this when batches must be smaller than Route 53 requires, or
// when the zone's quota has been raised.
func Limit(l Limits) Option {
	return newOption(func(c *option.Config) {
		c.Limits = option.Limits{
			Elements: cmp.Or(l.Elements, c.Limits.Elements), Chars: cmp.Or(l.Chars, c.Limits.Chars),
			Sets: cmp.Or(l.Sets, c.Limits.Sets), Changes: cmp.Or(l.Changes, c.Limits.Changes),
		}
	})
}

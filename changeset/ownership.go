package changeset

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/normalize"
)

// Own says that of the sets that exist, the caller manages only these: the keys
// it held before. Other sets are never changed, but count for coexistence. A
// desired key that does not exist yet is created; one that exists and is not
// listed needs [Adoption]. Several Own options add up.
//
// A key listed here is removed with no regard for [EmptyDesired] or [MassRemoval].
func Own(keys ...normalize.Key) Option {
	return newOption(func(c *option.Config) {
		c.ByKeys = true
		c.Keys = append(c.Keys, keys...)
	})
}

// Manage restricts the plan to the keys for which managed returns true: a
// subtree, say, or some types. Other sets are never changed, but count for
// coexistence, and desiring one needs [Adoption]. A key must pass every Manage
// and [Ignore] option.
func Manage(managed func(normalize.Key) bool) Option {
	return newOption(func(c *option.Config) { c.Filters = append(c.Filters, managed) })
}

// Ignore is [Manage] for all but the sets whose name matches pattern and, if any
// types are given, that have one of them. In the pattern, "*" stands for any text,
// dots included, and \052 for a star. It may be absolute or relative to the zone, with
// "@" for the apex: Ignore("_*", "CNAME") leaves ACM's validation records alone.
//
// A pattern that is plainly a regular expression, an SQL pattern or quoted is a problem.
// One that matches no set is a warning, if the plan removes any.
func Ignore(pattern string, only ...types.RRType) Option {
	p := patternFor(pattern, only)
	return newOption(func(c *option.Config) { c.Ignored = append(c.Ignored, p) })
}

// Only is [Manage] for the sets that match a pattern, which is as for [Ignore]. Several
// Only options add up. Desired may hold other sets too, if they are as listed.
func Only(pattern string, only ...types.RRType) Option {
	p := patternFor(pattern, only)
	return newOption(func(c *option.Config) { c.Only = append(c.Only, p) })
}

func patternFor(text string, only []types.RRType) option.Pattern {
	p := option.Pattern{Text: text}
	for _, t := range only {
		p.Types = append(p.Types, normalize.Type(t))
	}
	return p
}

// NoRemovals keeps the sets that desired lacks, which count for coexistence. In [Patch]
// it makes a removal a problem. Updates still use DELETE, unless [PreferUpsert] is
// given too.
func NoRemovals() Option { return newOption(func(c *option.Config) { c.NoRemovals = true }) }

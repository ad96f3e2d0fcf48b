package changeset

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/normalize"
)

// Own limits a plan to the record sets that you already manage, and to new ones. Use this
// when you keep a list of what you wrote last time, as Terraform's state does.
//
// Other record sets are never changed. A desired one that already exists and is not among
// the keys is a problem, unless [Adoption] is allowed. One of the keys that desired lacks is
// removed, regardless of [EmptyDesired] and [MassRemoval]. Several Own options add up.
//
//	zone:   mine A, theirs A
//	input:  desired is new A, with Own(mine A)
//	result: new A, theirs A
func Own(keys ...normalize.Key) Option {
	return newOption(func(c *option.Config) {
		c.ByKeys = true
		c.Keys = append(c.Keys, keys...)
	})
}

// Only limits a plan to the record sets that match a pattern. Use this when you want a part
// of desired to be applied, such as one name from a backup. The pattern and types are as for
// [Ignore], and several Only options add up.
//
// Only is a filter, and nothing widens it, not even [Adoption]. If desired has record sets
// that do not match, a warning says how many differences were left out. In [Patch], a change
// that does not match is a problem.
//
//	zone:   shop A 192.0.2.9, api A 192.0.2.9
//	input:  desired is shop A 192.0.2.1, api A 192.0.2.1, with Only("shop")
//	result: shop A 192.0.2.1, api A 192.0.2.9
func Only(pattern string, only ...types.RRType) Option {
	p := patternFor(pattern, only)
	return newOption(func(c *option.Config) { c.Only = append(c.Only, p) })
}

// Ignore leaves alone the record sets whose names match a pattern and, if any types are
// given, that have one of them. Use this when the zone is yours except for names that
// someone else manages. Desiring an ignored record set is a problem, unless [Adoption] is
// allowed.
//
// In the pattern, "*" stands for any text, dots included, and \052 for a star. It may be
// absolute or relative to the zone, with "@" for the apex. A pattern that is plainly a
// regular expression, an SQL pattern or quoted is a problem. One that matches no record set
// is a warning, if the plan removes any.
//
// A subdomain takes two patterns: one for its own name, and one for the names beneath it.
//
//	zone:   old A, team A, api.team A
//	input:  desired is www A, with Ignore("team") and Ignore("*.team")
//	result: www A, team A, api.team A
func Ignore(pattern string, only ...types.RRType) Option {
	p := patternFor(pattern, only)
	return newOption(func(c *option.Config) { c.Ignored = append(c.Ignored, p) })
}

func patternFor(text string, only []types.RRType) option.Pattern {
	p := option.Pattern{Text: text}
	for _, t := range only {
		p.Types = append(p.Types, normalize.Type(t))
	}
	return p
}

// Manage limits a plan to the keys for which managed returns true. Use this when no pattern
// can say what is yours. The other keys are treated as by [Ignore]. A key must pass every
// Manage and Ignore option.
func Manage(managed func(normalize.Key) bool) Option {
	return newOption(func(c *option.Config) { c.Filters = append(c.Filters, managed) })
}

// KeepOtherTools leaves alone the record sets of AWS Certificate Manager and external-dns,
// unless desired has them. Use this when the zone is shared with those two tools. It keeps
// nothing else: for the record sets of other people, use [Ignore].
//
// It recognizes ACM's validation CNAMEs, external-dns's ownership TXT records with any prefix
// or suffix, and the record sets that those stand for. In [Patch], removing one is a problem.
func KeepOtherTools() Option { return newOption(func(c *option.Config) { c.KeepOtherTools = true }) }

// NoRemovals keeps the record sets that desired lacks. Use this when a plan should only add
// and update. A TXT record set that would lose a value is a problem, since unrelated records
// share one. In [Patch], a removal is a problem too.
//
// Updates are still sent with a DELETE, unless [PreferUpsert] is also given.
func NoRemovals() Option { return newOption(func(c *option.Config) { c.NoRemovals = true }) }

// Filter returns a function that reports whether a key passes the given [Only], [Ignore] and
// [Manage] options. Use this when the same patterns should select something other than a
// plan's changes, such as the record sets to export. The function is not safe for concurrent
// use.
//
// The error is [Problems], for an invalid zone name or pattern, or another kind of option.
func Filter(zone Zone, opts ...Option) (func(normalize.Key) bool, error) {
	listing, problems := zone.list(nil)
	cfg := option.Collect(opts)
	passes, badPatterns := match.Filter(listing.Apex, cfg)
	problems = slices.Concat(problems, cfg.RejectOthers("Filter", "Only", "Ignore", "Manage"), badPatterns)
	if len(problems) > 0 {
		return nil, publish(problems)
	}
	return passes, nil
}

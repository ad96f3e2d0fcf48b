package changeset

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// ownership says which sets the caller manages: those that pass every condition.
type ownership struct {
	byKeys          bool
	keys            []normalize.Key
	filters         []func(key normalize.Key, apex normalize.Name) bool
	noRemovals      bool
	ownershipErrors []error
}

// Own says that of the sets that exist, the caller manages only these: the keys
// it held before. Other sets are never changed, but count for coexistence. A
// desired key that does not exist yet is created; one that exists and is not
// listed needs [Adoption]. Several Own options add up.
//
// A key listed here is removed with no regard for [EmptyDesired] or [MassRemoval].
func Own(keys ...normalize.Key) Option {
	return Option{func(c *config) { c.byKeys, c.keys = true, append(c.keys, keys...) }}
}

// Manage restricts the plan to the keys for which managed returns true: a
// subtree, say, or some types. Other sets are never changed, but count for
// coexistence, and desiring one needs [Adoption]. A key must pass every Manage
// and [Ignore] option.
func Manage(managed func(normalize.Key) bool) Option {
	return Option{func(c *config) {
		if managed == nil {
			c.ownershipErrors = append(c.ownershipErrors, errors.New("the function given to Manage is nil"))
			return
		}
		c.filters = append(c.filters, func(k normalize.Key, _ normalize.Name) bool { return managed(k) })
	}}
}

// Ignore is [Manage] for all but the sets whose name matches pattern and, if any
// types are given, that have one of them. In the pattern, "*" stands for any text,
// dots included. It may be absolute or relative to the zone, with "@" for the
// apex: Ignore("_*", "CNAME") leaves ACM's validation records alone.
func Ignore(pattern string, only ...types.RRType) Option {
	glob, err := compileGlob(pattern)
	only = slices.Clone(only)
	for i, t := range only {
		if only[i] = normalize.Type(t); !slices.Contains(t.Values(), only[i]) {
			err = fmt.Errorf("there is no type %s", text.Quote(string(t)))
		}
	}
	return Option{func(c *config) {
		if err != nil {
			c.ownershipErrors = append(c.ownershipErrors, fmt.Errorf("ignore pattern %s: %w", text.Quote(pattern), err))
			return
		}
		c.filters = append(c.filters, func(k normalize.Key, apex normalize.Name) bool {
			if len(only) > 0 && !slices.Contains(only, k.Type) {
				return true
			}
			relative := `\100`
			if k.Name != apex {
				relative = strings.TrimSuffix(strings.TrimSuffix(k.Name.Bare(), apex.Bare()), ".")
			}
			matchesFull, _ := path.Match(glob, k.Name.Bare()) // compileGlob leaves no bad pattern
			matchesRelative, _ := path.Match(glob, relative)
			return !matchesFull && !matchesRelative
		})
	}}
}

// compileGlob returns a pattern for path.Match over listed spellings.
func compileGlob(pattern string) (string, error) {
	// A regular expression would match nothing, and its records would be deleted.
	if strings.ContainsAny(pattern, "?[]{}()^$|,") {
		return "", errors.New("only '*' is special; it is not a regular expression or a list")
	}
	for label := range strings.SplitSeq(pattern, ".") {
		if strings.Contains(label, "*") && !dnsname.ASCII(label) {
			return "", errors.New("a label with Unicode cannot hold '*'")
		}
	}
	n, err := normalize.ParseName(pattern)
	return strings.NewReplacer(dnsname.Star, "*", `\`, `\\`).Replace(n.Bare()), err
}

// NoRemovals keeps the sets that desired lacks. They count for coexistence.
// Updates still use DELETE, unless [PreferUpsert] is given too.
func NoRemovals() Option { return Option{func(c *config) { c.noRemovals = true }} }

func (p *planner) inScope(k normalize.Key) bool {
	for _, managed := range p.filters {
		if !managed(k, p.apex) {
			return false
		}
	}
	return true
}

// markUnowned marks the listed sets that the caller does not manage.
func (p *planner) markUnowned() {
	entries := p.current.entries
	if p.byKeys {
		for i := range entries {
			entries[i].unowned = true
		}
		for _, k := range p.keys {
			if i := p.current.findKey(k); i >= 0 {
				entries[i].unowned = false
			}
		}
	}
	if len(p.filters) > 0 {
		for i := range entries {
			entries[i].unowned = entries[i].unowned || entries[i].void || !p.inScope(p.current.key(int32(i)))
		}
	}
}

// checkOwner refuses a desired set that the caller does not manage.
func (p *planner) checkOwner(c *change) {
	var problem *noted
	switch {
	case p.allows(Adoption):
		return
	case !p.inScope(c.key):
		problem = p.refuse(c, rule.NotOwned, "the set is desired, but is ignored or outside the managed scope")
	case c.listed >= 0 && p.current.entries[c.listed].unowned:
		problem = p.refuse(c, rule.NotOwned, "the set already exists and belongs to someone else")
		problem.Blocked = true
	default:
		return
	}
	problem.Fix, problem.Allowance, c.invalid = "leave it out, or adopt it", Adoption, true
}

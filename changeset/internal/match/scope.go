package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pattern"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A scope says which keys the options let a plan change, whether they exist or not.
type scope struct {
	cfg           *option.Config
	ignored, only *keyMatcher // nil where there are no patterns
}

func newScope(apex normalize.Name, cfg *option.Config) (scope, problem.List) {
	var found problem.List
	if slices.ContainsFunc(cfg.Filters, func(f func(normalize.Key) bool) bool { return f == nil }) {
		found = append(found, problem.RejectPlan(rule.Option, "the function given to Manage is nil"))
	}
	ignored, badIgnored := newKeyMatcher("ignore", apex, cfg.Ignored)
	only, badOnly := newKeyMatcher("only", apex, cfg.Only)
	return scope{cfg, ignored, only}, slices.Concat(found, badIgnored, badOnly)
}

// Filter returns the test that Only, Ignore and Manage put a key to.
func Filter(apex normalize.Name, cfg *option.Config) (func(normalize.Key) bool, problem.List) {
	s, found := newScope(apex, cfg)
	return s.covers, found
}

func (s scope) isEverything() bool {
	return s.ignored == nil && s.only == nil && s.cfg.Within == nil && len(s.cfg.Filters) == 0
}

func (s scope) covers(k normalize.Key) bool {
	switch {
	case s.cfg.Within != nil && !s.cfg.Within[k.Name],
		s.ignored != nil && len(s.ignored.matches(k)) > 0,
		s.isBeyondOnly(k):
		return false
	}
	for _, managed := range s.cfg.Filters {
		if managed != nil && !managed(k) {
			return false
		}
	}
	return true
}

func (s scope) isBeyondOnly(k normalize.Key) bool {
	return s.only != nil && len(s.only.matches(k)) == 0
}

// claims returns a claim for each current record set, which says whether it is the caller's.
func (s scope) claims(l *zone.Listing) []zone.Claim {
	claims := make([]zone.Claim, l.Len())
	for i := range claims {
		claims[i] = zone.Claim{Index: zone.None, Foreign: s.cfg.ByKeys}
	}
	for _, k := range s.cfg.Keys {
		if !l.Covers(k.Name) {
			continue // The name was not read, so the plan changes nothing there.
		}
		if i := l.Find(k); i != zone.None {
			claims[i].Foreign = false
		}
	}
	if !s.isEverything() {
		for i := range l.Known {
			claims[i].Foreign = claims[i].Foreign || !s.covers(l.Key(i))
		}
	}
	return claims
}

// checkOwner rejects a change of a key that is not the caller's.
func (s scope) checkOwner(c *zone.Change, claims []zone.Claim) problem.List {
	var p problem.Problem
	switch {
	case s.isBeyondOnly(c.Key): // Adoption does not widen a filter.
		p = problem.Reject(rule.NotOwned, c.Key, int(c.Index), "the record set matches none of the patterns that the plan is limited to")
		return problem.List{p.WithFix("leave the change out, or add a pattern for it")}
	case s.cfg.Allows(problem.Adoption):
		return nil
	case !s.covers(c.Key):
		p = problem.Reject(rule.NotOwned, c.Key, int(c.Index), "the record set is ignored or outside the managed scope")
	case c.Listed != zone.None && claims[c.Listed].Foreign:
		p = problem.Reject(rule.NotOwned, c.Key, int(c.Index), "the record set already exists and belongs to someone else").BlockedIf(true)
	default:
		return nil
	}
	return problem.List{p.WithFix("leave it out, or allow adoption to take it over").LiftedBy(problem.Adoption)}
}

// A keyMatcher matches keys against patterns that may be for some types only.
type keyMatcher struct {
	apex     normalize.Name
	patterns []option.Pattern
	set      *pattern.Set
	room     []int
}

// newKeyMatcher leaves out the invalid patterns, and returns nil if there is no other.
func newKeyMatcher(what string, apex normalize.Name, patterns []option.Pattern) (*keyMatcher, problem.List) {
	var found problem.List
	var valid []option.Pattern
	var parsed []pattern.Pattern
	seen := map[string]bool{} // A repeated pattern would add to the cost of every match.
	for _, p := range patterns {
		whole := fmt.Sprintf("%q", p)
		if seen[whole] {
			continue
		}
		seen[whole] = true
		names, err := parsePattern(p)
		if err != nil {
			found = append(found, problem.RejectPlan(rule.Option, "%s pattern %s: %v", what, text.Quote(p.Text), err))
			continue
		}
		valid, parsed = append(valid, p), append(parsed, names)
	}
	if len(valid) == 0 {
		return nil, found
	}
	return &keyMatcher{apex: apex, patterns: valid, set: pattern.NewSet(parsed)}, found
}

func parsePattern(p option.Pattern) (pattern.Pattern, error) {
	for _, t := range p.Types {
		if !slices.Contains(t.Values(), t) {
			return pattern.Pattern{}, fmt.Errorf("there is no type %s", text.Quote(string(t)))
		}
	}
	return pattern.Parse(p.Text)
}

// matches returns the indexes of the patterns that match k. The next call reuses the slice.
func (m *keyMatcher) matches(k normalize.Key) []int {
	m.room = m.set.AppendMatches(m.room[:0], k.Name, m.apex)
	return slices.DeleteFunc(m.room, func(i int) bool { return !isFor(m.patterns[i].Types, k.Type) })
}

func isFor(only []types.RRType, t types.RRType) bool {
	return len(only) == 0 || slices.Contains(only, t)
}

// checkUnused reports the Ignore patterns that match no current record set, in a plan that
// removes some: a typo may have left those managed.
func (s scope) checkUnused(l *zone.Listing, claims []zone.Claim, removals []zone.Change) problem.List {
	if s.ignored == nil || len(removals) == 0 {
		return nil
	}
	used := make([]bool, len(s.ignored.patterns))
	for i := range l.All {
		if !claims[i].Foreign {
			continue
		}
		for _, matched := range s.ignored.matches(l.Key(i)) {
			used[matched] = true
		}
	}
	var found problem.List
	var dotStars []option.Pattern
	for i, p := range s.ignored.patterns {
		if used[i] {
			continue
		}
		found = append(found, problem.Warn(rule.PatternUnused, normalize.Key{},
			"the ignore pattern %s matches no record set, and the plan removes some", text.Quote(p.Text)).WithFix("check it for a typo"))
		if strings.Contains(p.Text, ".*") {
			dotStars = append(dotStars, option.Pattern{Text: strings.ReplaceAll(p.Text, ".*", "*"), Types: p.Types})
		}
	}
	return append(found, checkMeantAsRegexp(l.Apex, dotStars, removals)...)
}

// checkMeantAsRegexp takes patterns with "*" where they had ".*". One that then spares
// a removed record set was a regular expression.
func checkMeantAsRegexp(apex normalize.Name, reread []option.Pattern, removals []zone.Change) problem.List {
	m, _ := newKeyMatcher("ignore", apex, reread) // A pattern that no longer parses spares nothing.
	if m == nil {
		return nil
	}
	for _, c := range removals {
		if matched := m.matches(c.Key); len(matched) > 0 {
			p := problem.RejectPlan(rule.Option, "an ignore pattern with '.*' matches nothing, but as a regular expression it would spare %s", c.Key)
			return problem.List{p.WithFix("only '*' is special: write " + text.Quote(m.patterns[matched[0]].Text))}
		}
	}
	return nil
}

package proof

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/strictzone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func keyText(s *zt.Set) string {
	return fmt.Sprintf("%s %s %s", *s.Name, s.Type, rrset.Get(s.SetIdentifier))
}

// meanings maps the keys of listed sets to what they mean, without package normalize.
func meanings(sets []zt.Set) map[string]string {
	out := map[string]string{}
	for _, set := range sets {
		out[keyText(&set)] = zt.Show(zt.With(set, func(s *zt.Set) {
			values := rrset.Values(s)
			for i, v := range values {
				if s.Type == "CNAME" {
					values[i] = listedHost(v)
				} else if ways := slices.IndexFunc(spellings[s.Type], func(ways []string) bool {
					return slices.ContainsFunc(ways, func(w string) bool { return strings.Join(strings.Fields(w), " ") == v })
				}); ways >= 0 {
					values[i] = spellings[s.Type][ways][0]
				}
			}
			slices.Sort(values)
			if s.ResourceRecords = zt.Records(values...); s.AliasTarget != nil {
				s.AliasTarget.DNSName = new(strings.TrimPrefix(*s.AliasTarget.DNSName, "dualstack."))
			}
		}))
	}
	return out
}

var hostEscapes = strings.NewReplacer("*", `\052`, "/", `\057`)

func listedHost(s string) string {
	return hostEscapes.Replace(strings.ToLower(strings.TrimSuffix(s, "."))) + "."
}

func parent(name string) string {
	_, rest, _ := strings.Cut(name, ".")
	return rest
}

// A resolver answers as a name server for the zone would (RFC 1034 and RFC 4592).
type resolver struct {
	sets   map[string][]zt.Set
	exists map[string]bool
}

func newResolver(sets []zt.Set) resolver {
	r := resolver{map[string][]zt.Set{}, map[string]bool{zt.Name: true}}
	for _, s := range sets {
		r.sets[*s.Name] = append(r.sets[*s.Name], s)
		for n := *s.Name; n != ""; n = parent(n) {
			r.exists[n] = true
		}
	}
	return r
}

// source returns the sets that answer for name: its own, or a wildcard's.
func (r resolver) source(name string) []zt.Set {
	if r.exists[name] {
		return r.sets[name]
	}
	for !r.exists[name] {
		name = parent(name)
	}
	return r.sets[`\052.`+name]
}

// resolves reports whether every client gets an answer or a referral.
func (r resolver) resolves(name string, t types.RRType, path ...string) bool {
	if !strings.HasSuffix(name, zt.Name) {
		return true
	}
	if slices.Contains(path, name) {
		return false
	}
	for n := name; n != zt.Name; n = parent(n) {
		if slices.ContainsFunc(r.sets[n], func(s zt.Set) bool { return s.Type == "NS" }) {
			return true
		}
	}
	answered := false
	for _, s := range r.source(name) {
		if s.Type != t && s.Type != "CNAME" {
			continue
		}
		answered = true
		if s.AliasTarget != nil && !r.resolves(*s.AliasTarget.DNSName, t, append(path, name)...) ||
			s.AliasTarget == nil && s.Type == "CNAME" && !r.resolves(listedHost(*s.ResourceRecords[0].Value), t, append(path, name)...) {
			return false
		}
	}
	return answered
}

type query struct {
	name string
	typ  types.RRType
}

// lasting returns queries that resolve in both zones.
func lasting(a, b []zt.Set) (queries []query) {
	ra, rb := newResolver(a), newResolver(b)
	names := maps.Clone(ra.exists)
	maps.Copy(names, rb.exists)
	for name := range names {
		for _, t := range []types.RRType{"A", "AAAA", "TXT"} {
			for _, q := range []query{{name, t}, {"zz." + name, t}} {
				if strings.HasSuffix(name, zt.Name) && ra.resolves(q.name, t) && rb.resolves(q.name, t) {
					queries = append(queries, q)
				}
			}
		}
	}
	slices.SortFunc(queries, func(a, b query) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.typ, b.typ)) })
	return queries
}

// apply sends a plan, and checks after each batch that the queries still resolve.
func (d dice) apply(z *strictzone.Zone, plan *changeset.Plan, queries []query) {
	for i, batch := range plan.Batches() {
		if err := z.Apply(batch); err != nil {
			d.Fatalf("batch %d is refused: %v\n%v", i+1, err, plan)
		}
		r := newResolver(z.Sets())
		for _, q := range queries {
			if !r.resolves(q.name, q.typ) {
				d.Fatalf("%v does not resolve after batch %d\n%v", q, i+1, plan)
			}
		}
	}
}

func (d dice) expectZone(z *strictzone.Zone, want []zt.Set, when string) {
	if got := meanings(z.Sets()); !maps.Equal(got, meanings(want)) {
		d.Fatalf("%s the zone is:\n%s\nwant:\n%s", when, zt.Show(z.Sets()...), zt.Show(want...))
	}
}

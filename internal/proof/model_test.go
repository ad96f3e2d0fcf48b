package proof

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func keyText(s *zt.Set) string {
	return fmt.Sprintf("%s %s %s", *s.Name, s.Type, rrset.Get(s.SetIdentifier))
}

// meanings maps the keys of listed sets to what they mean, without package normalize.
func meanings(sets []zt.Set) map[string]string {
	out := map[string]string{}
	for _, s := range sets {
		out[keyText(&s)] = meaning(s)
	}
	return out
}

func meaning(s zt.Set) string {
	values := rrset.Values(&s)
	for i, v := range values {
		if host, ok := hostOf(s.Type, v); ok {
			values[i] = hostValue(s.Type, listedHost(host))
		} else if ways := waysToWrite(s.Type, v); ways != nil {
			values[i] = ways[0]
		}
	}
	slices.Sort(values)
	s.ResourceRecords = zt.Records(values...)
	if s.AliasTarget != nil {
		s.AliasTarget = new(*s.AliasTarget)
		s.AliasTarget.DNSName = new(strings.TrimPrefix(*s.AliasTarget.DNSName, "dualstack."))
	}
	return zt.Show(s)
}

var hostEscapes = strings.NewReplacer("*", `\052`, "/", `\057`, "bücher", "xn--bcher-kva")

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

// delegation returns the highest NS set at or above name, the apex's aside.
func (r resolver) delegation(name string) (ns *zt.Set) {
	for n := name; n != zt.Name; n = parent(n) {
		if i := slices.IndexFunc(r.sets[n], func(s zt.Set) bool { return s.Type == "NS" }); i >= 0 {
			ns = &r.sets[n][i]
		}
	}
	return ns
}

func inZone(name string) bool { return strings.HasSuffix("."+name, "."+zt.Name) }

// hosts returns the names in the zone that a set's values point at.
func hosts(s zt.Set) (names []string) {
	for _, value := range rrset.Values(&s) {
		if host, ok := hostOf(s.Type, value); ok && inZone(listedHost(host)) {
			names = append(names, listedHost(host))
		}
	}
	return names
}

// answers returns the sets that clients may be given, once aliases and CNAMEs are
// followed, and whether every client gets one, a referral or a name outside the zone.
func (r resolver) answers(name string, t types.RRType, path ...string) (sets []zt.Set, ok bool) {
	if !inZone(name) || r.delegation(name) != nil {
		return nil, true
	}
	if slices.Contains(path, name) {
		return nil, false
	}
	for _, s := range r.source(name) {
		found, answered := []zt.Set{s}, true
		switch {
		case s.Type != t && s.Type != "CNAME":
			continue
		case s.AliasTarget != nil:
			found, answered = r.answers(*s.AliasTarget.DNSName, t, append(path, name)...)
		case s.Type == "CNAME":
			found, answered = r.answers(listedHost(*s.ResourceRecords[0].Value), t, append(path, name)...)
		}
		if !answered {
			return nil, false
		}
		sets, ok = append(sets, found...), true
	}
	return sets, ok
}

func (r resolver) resolves(name string, t types.RRType) bool {
	_, ok := r.answers(name, t)
	return ok
}

func (r resolver) hasAddress(name string) bool {
	return r.resolves(name, "A") || r.resolves(name, "AAAA")
}

// leadsToAddress is hasAddress for a client that has been given one of several CNAMEs. It
// asks that target for both kinds of address, so the targets need not have the same kind.
func (r resolver) leadsToAddress(name string, path ...string) bool {
	if r.hasAddress(name) {
		return true
	}
	members := r.source(name)
	return len(members) > 0 && !slices.Contains(path, name) && !slices.ContainsFunc(members, func(s zt.Set) bool {
		targets := hosts(s)
		if s.AliasTarget != nil {
			targets = []string{*s.AliasTarget.DNSName}
		}
		return s.Type != "CNAME" || len(targets) > 0 && !r.leadsToAddress(targets[0], append(path, name)...)
	})
}

func needsGlue(s zt.Set, host string) bool {
	return s.Type == "NS" && *s.Name != zt.Name && strings.HasSuffix("."+host, "."+*s.Name)
}

func (r resolver) hasGlue(host string) bool {
	return slices.ContainsFunc(r.sets[host], func(s zt.Set) bool { return s.Type == "A" || s.Type == "AAAA" })
}

// A query is something that a client relies on.
type query struct {
	name      string
	typ       types.RRType
	withHosts bool // it goes on to look up the hosts in the answer
}

// serves reports whether a query resolves and, if it is with hosts, whether each of them
// is reachable. The hosts of NS are a delegation's own servers.
func (r resolver) serves(q query, reachable func(host string) bool) bool {
	sets, ok := r.answers(q.name, q.typ)
	if !ok || !q.withHosts {
		return ok
	}
	if ns := r.delegation(q.name); q.typ == "NS" && ns != nil {
		sets = []zt.Set{*ns}
	}
	for _, s := range sets {
		for _, host := range hosts(s) {
			if needsGlue(s, host) {
				ok = ok && r.hasGlue(host)
			} else {
				ok = ok && reachable(host)
			}
		}
	}
	return ok
}

// lasting returns queries that are served in both zones.
func lasting(a, b []zt.Set) (queries []query) {
	ra, rb := newResolver(a), newResolver(b)
	names := maps.Clone(ra.exists)
	maps.Copy(names, rb.exists)
	var kinds []query
	for _, s := range slices.Concat(a, b) {
		_, points := hostFormats[s.Type]
		for _, kind := range []query{{typ: s.Type}, {typ: s.Type, withHosts: points}} {
			if s.Type != "CNAME" && s.Type != "SOA" && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		for _, q := range kinds {
			for _, q.name = range []string{name, "zz." + name} {
				if inZone(name) && ra.serves(q, ra.hasAddress) && rb.serves(q, rb.hasAddress) {
					queries = append(queries, q)
				}
			}
		}
	}
	return queries
}

// hides reports whether a delegation keeps a set from ever answering.
func (r resolver) hides(s zt.Set) bool {
	ns := r.delegation(*s.Name)
	if ns == nil {
		return false
	}
	own := *ns.Name == *s.Name && (s.Type == "NS" || s.Type == "DS")
	glue := (s.Type == "A" || s.Type == "AAAA") && slices.Contains(hosts(*ns), *s.Name)
	return !own && !glue
}

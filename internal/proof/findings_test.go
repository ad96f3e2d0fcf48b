package proof

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/dnstest"
	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A finding is a set, or a group, that does not resolve as it seems to.
type finding struct {
	rule      rule.ID
	key, host string
}

type findings map[finding]bool

func (fs findings) String() string {
	var lines []string
	for f := range fs {
		lines = append(lines, fmt.Sprint(f))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func findingsIn(problems changeset.Problems) findings {
	fs := findings{}
	for _, p := range problems {
		f := finding{rule: p.Rule, key: fmt.Sprintf("%s %s %s", p.Key.Name, p.Key.Type, p.Key.SetID)}
		if p.Rule == rule.AnswerNoHost || p.Rule == rule.AnswerHostCNAME {
			f.host = p.Related[0].Name.String()
		}
		if strings.HasPrefix(string(p.Rule), "answer-") && p.Rule != rule.AnswerWildcardEnded {
			fs[f] = true
		}
	}
	return fs
}

// modelFindings judges a listing without the planner. It includes what is wrong with a
// hidden set besides.
func modelFindings(sets []zt.Set) findings {
	z, fs := dnstest.NewZone(zt.Name, sets), findings{}
	for _, s := range sets {
		key, names := keyText(&s), append(hosts(s), *s.Name, rrset.Get(rrset.Get(s.AliasTarget).DNSName))
		fs[finding{rule: rule.AnswerHidden, key: key}] = z.Hides(s)
		fs[finding{rule: rule.AnswerDoubledZone, key: key}] = slices.ContainsFunc(names, func(n string) bool { return strings.HasSuffix(n, zt.Name+zt.Name) })
		fs[finding{rule: rule.AnswerNoDefault, key: groupText(s)}] = !slices.ContainsFunc(z.At(*s.Name), func(m zt.Set) bool { return m.Type == s.Type && isForAll(m) })
		for _, host := range hosts(s) {
			fs[finding{rule.AnswerNoHost, key, host}] = lacksHost(z, s, host)
			fs[finding{rule.AnswerHostCNAME, key, host}] = hostIsCNAME(z, s, host)
		}
	}
	maps.DeleteFunc(fs, func(_ finding, found bool) bool { return !found })
	return fs
}

func groupText(s zt.Set) string { return keyText(&zt.Set{Name: s.Name, Type: s.Type}) }

func isForAll(s zt.Set) bool {
	located := s.GeoLocation != nil || s.CidrRoutingConfig != nil
	return !located || rrset.Get(rrset.Get(s.GeoLocation).CountryCode) == "*" || rrset.Get(rrset.Get(s.CidrRoutingConfig).LocationName) == "*"
}

func lacksHost(z *dnstest.Zone, s zt.Set, host string) bool {
	r := dnstest.Across(z)
	switch {
	case s.Type == "CNAME":
		return !slices.ContainsFunc(allTypes, func(t types.RRType) bool { return r.Resolves(host, t) })
	case z.NeedsGlue(s, host):
		return !z.HasGlue(host)
	}
	return (s.Type == "MX" || s.Type == "SRV" || s.Type == "NS") && !r.HasAddress(host)
}

func hostIsCNAME(z *dnstest.Zone, s zt.Set, host string) bool {
	needsAddress := s.Type == "MX" || s.Type == "SRV" || s.Type == "NS"
	return needsAddress && !lacksHost(z, s, host) && z.Delegation(host) == nil && hasCNAME(z.Source(host))
}

func hasCNAME(sets []zt.Set) bool {
	return slices.ContainsFunc(sets, func(s zt.Set) bool { return s.Type == "CNAME" })
}

// visible leaves out what else is wrong with a set that is hidden.
func (fs findings) visible(sets []zt.Set) findings {
	out, z := maps.Clone(fs), dnstest.NewZone(zt.Name, sets)
	for _, s := range sets {
		maps.DeleteFunc(out, func(f finding, _ bool) bool {
			return z.Hides(s) && f.rule != rule.AnswerHidden && (f.key == keyText(&s) || f.key == groupText(s))
		})
	}
	return out
}

var eachFinding = shares{string(rule.AnswerHidden): 2, string(rule.AnswerNoHost): 10, string(rule.AnswerHostCNAME): 2, string(rule.AnswerDoubledZone): 2, string(rule.AnswerNoDefault): 0.5}

func TestAuditAgreesWithTheModel(t *testing.T) {
	check(t, eachFinding, func(d dice) {
		sets := d.listing(d.zone(d.zone(nil)))
		audit, err := changeset.Audit(changeset.Zone{Name: zt.Name, ID: zt.ID}, shuffled(d, sets))
		got, want := findingsIn(audit), modelFindings(sets).visible(sets)
		if err != nil || !maps.Equal(got, want) {
			d.Fatalf("Audit finds %v\n%v\nand the model\n%v\nin\n%s", err, got, want, zt.Show(sets...))
		}
		for f := range got {
			d.count(string(f.rule))
		}
	})
}

func TestWarnsOfExactlyWhatThePlanCauses(t *testing.T) {
	eachWay(t, eachFinding, func(tr *trial) {
		plan := tr.plan(tr.ask(tr.target))
		if plan == nil {
			return
		}
		before, want := modelFindings(tr.current), modelFindings(tr.target).visible(tr.target)
		maps.DeleteFunc(want, func(f finding, _ bool) bool {
			// A group that never had a default may be meant for some clients only.
			hadDefault := slices.ContainsFunc(tr.current, func(s zt.Set) bool {
				return groupText(s) == f.key && isForAll(s) && (s.AZAffinity == nil || s.AZAffinity.LocationType == "Global")
			})
			// A host that gains an address through a CNAME is better off than it was.
			improves := f.rule == rule.AnswerHostCNAME && before[finding{rule.AnswerNoHost, f.key, f.host}]
			return before[f] || improves || f.rule == rule.AnswerNoDefault && !hadDefault
		})
		got := findingsIn(plan.Warnings())
		if !maps.Equal(got, want) {
			tr.Fatalf("the plan warns of\n%v\nand causes\n%v", got, want)
		}
		for f := range got {
			tr.count(string(f.rule))
		}
	})
}

// endedAddresses returns the names that a wildcard gives an address before, and that lose
// it only because they come to exist.
func endedAddresses(current, target []zt.Set) (names []string) {
	before, after := dnstest.NewZone(zt.Name, current), dnstest.NewZone(zt.Name, target)
	for _, name := range after.Names() {
		wildcard := before.Source(name)
		if slices.Contains(before.Names(), name) || len(wildcard) == 0 || strings.HasPrefix(name, `\052`) {
			continue
		}
		had := before.Delegation(name) == nil && dnstest.Across(before).HasAddress(name)
		wildcardStays := len(after.At(*wildcard[0].Name)) > 0 && dnstest.Across(after).HasAddress(*wildcard[0].Name)
		if had && wildcardStays && !hasCNAME(after.At(name)) && !dnstest.Across(after).HasAddress(name) {
			names = append(names, name)
		}
	}
	return names
}

func TestWarnsOfEachAddressThatANewNameEnds(t *testing.T) {
	eachWay(t, shares{"warned": 2}, func(tr *trial) {
		plan := tr.plan(tr.ask(tr.target))
		if plan == nil {
			return
		}
		var got []string
		for _, w := range plan.Warnings() {
			if w.Rule == rule.AnswerWildcardEnded {
				got = append(got, w.Related[0].Name.String())
				tr.count("warned")
			}
		}
		slices.Sort(got)
		if want := endedAddresses(tr.current, tr.target); !slices.Equal(got, want) {
			tr.Fatalf("the plan warns that %v lose their addresses, and %v do\n%v", got, want, plan)
		}
	})
}

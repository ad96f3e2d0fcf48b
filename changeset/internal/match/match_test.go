package match

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	st "github.com/r53plan/r53plan/changeset/internal/stagetest"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

type (
	sets   = []zt.Set
	config = func(*option.Config)
)

var (
	a1, a2, b1, bad = zt.A("a", 1), zt.A("a", 2), zt.A("b", 1), zt.Plain("a", "A", "bad")
	bare, dual      = zt.Alias("v6", "AAAA", zt.Balancer), zt.Alias("v6", "AAAA", "dualstack."+zt.Balancer)
)

func ignoring(text string, only ...types.RRType) config {
	return func(c *option.Config) { c.Ignored = append(c.Ignored, option.Pattern{Text: text, Types: only}) }
}

func TestDesired(t *testing.T) {
	skip := func(c *option.Config) { c.SkipInvalid = true }
	for _, c := range []struct {
		why              string
		current, desired sets
		edit             config
		changes, found   string
	}{
		{why: "sorted by key", current: sets{zt.A("c", 1), b1}, desired: sets{zt.A("d", 1), zt.A("C", 2), a1}, changes: "+a -b ~c +d"},
		{why: "an invalid set stands in, so it is no removal", current: sets{a1}, desired: sets{bad}, changes: "~a!", found: "a type-a"},
		{why: "what is listed is not checked", current: sets{bad, zt.A("a..b", 1)}, desired: sets{bad, zt.A("A..b", 1)}, found: "listed-oddly?"},
		{why: "equal twins are one", desired: sets{a1, zt.A("A", 1)}, changes: "+a"},
		{why: "a twin of what is listed", current: sets{a1}, desired: sets{a2, a1}, changes: "~a!", found: "a key-twice, a key-twice"},
		{why: "a name outside makes no change", current: sets{zt.A("x.net.", 1)}, desired: sets{zt.A("y.net.", 1)}, found: "x.net listed-oddly?, y.net name-in-zone"},
		{why: "but holds removals, if it is skipped", current: sets{b1}, desired: sets{zt.A("b.", 1), a1}, edit: skip, changes: "+a -b", found: "b name-in-zone, b skip-dependency"},
		{why: "the apex's values stay", current: zt.Apex(), desired: sets{zt.Plain("@", "NS", "x.net.")}, found: "@ safe-apex-values?"},
		{why: "dualstack stays", current: sets{dual}, desired: sets{bare}, found: "v6 safe-dualstack?"},
		{why: "another zone's list has one problem", desired: sets{zt.Plain("x.net.", "SOA", "a. b. 1 2 3 4 5"), bad}, found: "x.net zone-name"},
		{why: "another zone's listing", current: sets{zt.Plain("a", "SOA", "a. b. 1 2 3 4 5"), zt.Plain("a", "NS", "x.")}, changes: "-a -a", found: "zone-name"},
		{why: "ignored sets stay", current: sets{a1, b1}, edit: ignoring("a"), changes: "-b"},
		{why: "and cannot be desired", desired: sets{a1}, edit: ignoring("a"), changes: "+a!", found: "a not-owned"},
		{why: "a pattern for another type", current: sets{a1}, edit: ignoring("a", "TXT"), changes: "-a", found: "pattern-unused?"},
		{why: "one meant as a regular expression", current: sets{zt.A("ab", 1)}, edit: ignoring("a.*"), changes: "-ab", found: "option, pattern-unused?"},
		{why: "one for no type", edit: ignoring("a", "BOGUS"), found: "option"},
		{why: "only some keys are ours", current: sets{a1, b1}, edit: func(c *option.Config) { c.ByKeys, c.Keys = true, normalize.Keys(sets{b1}) }, changes: "-b"},
		{why: "only some names", current: sets{a1, b1}, edit: func(c *option.Config) { c.Within = map[normalize.Name]bool{st.Name("a"): true} }, changes: "-a"},
		{why: "a tie that cannot hold", desired: sets{a1}, edit: func(c *option.Config) { c.SkipInvalid, c.Ties = true, [][]string{{"a", "x.example.net", "x..y"}} },
			changes: "+a", found: "option, option, a skip-dependency"},
		{why: "bad options", edit: func(c *option.Config) {
			c.Limits.Chars, c.Comment, c.Filters = 0, strings.Repeat("\x00", 257), append(c.Filters, nil)
		}, found: "limit-comment, limit-comment, option, option"},
	} {
		r := Desired(st.Listing(c.current...), c.desired, st.Config(c.edit))
		if changes, found := st.Changes(r.Changes), st.Problems(r.Found); changes != c.changes || found != c.found {
			t.Errorf("%s: got %q and %q", c.why, changes, found)
		}
	}
}

func TestClaimsSayWhoseEachListedSetIs(t *testing.T) {
	l := st.Listing(a1, b1, zt.A("c", 1), zt.A("d", 1))
	if r := Desired(l, sets{b1, a2}, st.Config(ignoring("d"))); fmt.Sprint(r.Claims, r.Empty, r.ByName) != "[{1 false} {0 false} {-1 false} {-1 true}] false false" {
		t.Errorf("Desired gives %+v", r)
	}
	if r := Desired(l, zt.Apex(), st.Config(nil)); !r.Empty {
		t.Error("the apex alone is not empty")
	}
	if r := Fold(l, append(zt.Creates(a2), zt.Deletes(a1)...), st.Config(nil)); r.Claims[0].Index != 1 || r.Claims[1].Mentioned() || !r.ByName {
		t.Errorf("Fold gives %+v", r)
	}
}

func TestFold(t *testing.T) {
	replace := func(old, next zt.Set) []types.Change { return append(zt.Creates(next), zt.Deletes(old)...) }
	for _, c := range []struct {
		why            string
		current        sets
		given          []types.Change
		edit           config
		changes, found string
	}{
		{why: "one change for each key, sorted", current: sets{a1, b1}, given: append(zt.Deletes(b1), replace(a1, a2)...), changes: "~a -b"},
		{why: "none for what is in place", current: sets{a2}, given: append(zt.Deletes(b1), replace(a1, a2)...)},
		{why: "a failed proviso still marks its name", current: sets{a1}, given: zt.Deletes(a2), changes: "-a!", found: "a delete-exact"},
		{why: "and so for CREATE", current: sets{a1}, given: zt.Creates(a2), changes: "~a!", found: "a create-exists"},
		{why: "twins that differ", given: zt.Upserts(a1, a2), changes: "+a!", found: "a key-twice, a key-twice"},
		{why: "a DELETE is not checked as a write", current: sets{bad}, given: zt.Deletes(bad), changes: "-a"},
		{why: "but for its name", given: zt.Deletes(zt.Plain("x.net.", "A", "bad")), found: "x.net name-in-zone"},
		{why: "no set, no action", given: []types.Change{{}, {ResourceRecordSet: &a1}}, found: "change-shape, a change-shape"},
		{why: "an option is in the way", current: sets{a1}, given: zt.Upserts(a2), edit: ignoring("a"), changes: "~a!", found: "a not-owned"},
		{why: "or a safeguard", current: zt.Apex(), given: append(zt.Deletes(zt.Apex()[1]), zt.Upserts(zt.Plain("@", "NS", "x.net."))...),
			changes: "~@! -@!", found: "@ safe-apex-values, @ apex-stays"},
		{why: "dualstack is dropped on request", current: sets{dual}, given: replace(dual, bare), changes: "~v6"},
		{why: "never unawares", current: sets{dual}, given: zt.Upserts(bare), changes: "~v6!", found: "v6 safe-dualstack"},
		{why: "and kept for one who has not seen it", current: sets{dual}, given: replace(bare, bare), found: "v6 safe-dualstack?"},
	} {
		r := Fold(st.Listing(c.current...), c.given, st.Config(c.edit))
		if changes, found := st.Changes(r.Changes), st.Problems(r.Found); changes != c.changes || found != c.found {
			t.Errorf("%s: got %q and %q", c.why, changes, found)
		}
	}
}

func TestReadInfersAnAliasZone(t *testing.T) {
	to := func(name, target, id string) zt.Set {
		return zt.With(zt.Alias(name, "A", target), func(s *zt.Set) { s.AliasTarget.HostedZoneId = &id })
	}
	l := st.Listing(to("own", "new.service.aws.", "ZOWN"), to("other", "new.service.aws.", "ZTHEIRS"))
	for _, c := range []struct{ why, name, target, want string }{
		{"as the key has it", "own", "new.service.aws.", "ZOWN"},
		{"as another alias has it", "x", "new.service.aws.", "ZTHEIRS"},
		{"the service's", "x", "dualstack." + zt.Balancer, zt.BalancerZone},
		{"this zone's", "x", "t", zt.ID},
		{"none", "x", "example.net.", ""},
	} {
		given := to(c.name, c.target, "")
		p := NewReader(l, st.Config(nil)).Read(&given, l.FindLike(&given))
		if got := zone.AliasZone(p.Set); got != c.want || *given.AliasTarget.HostedZoneId != "" {
			t.Errorf("%s: got %q from %s", c.why, got, zt.Show(given))
		}
	}
}

func TestAliasZoneMustHoldTheTarget(t *testing.T) {
	r := NewReader(st.Listing(), st.Config(nil))
	for _, c := range []struct {
		why        string
		typ        types.RRType
		target, id string
		want       string
	}{
		{"no ID", "A", "example.net.", "", "x alias-zone-id"},
		{"a service's ID for our name", "A", "host", zt.BalancerZone, "x alias-zone-match"},
		{"ours for a service's", "A", zt.Balancer, zt.ID, "x alias-zone-match"},
		{"a name outside the service's domain", "A", "b.s3.amazonaws.com.", zt.BalancerZone, "x alias-service-domain"},
		{"a service that we do not know", "A", "x.new.amazonaws.com.", "ZNEW", ""},
		{"a name that is no service's", "A", "example.net.", "ZNEW", "x alias-zone-match?"},
		{"a CNAME alias to a service", "CNAME", zt.Balancer, zt.BalancerZone, "x open-soft-rules?"},
	} {
		s := zt.With(zt.Alias("x", c.typ, c.target), func(s *zt.Set) { s.AliasTarget.HostedZoneId = &c.id })
		if got := st.Problems(r.Check(r.Read(&s, zone.None), zone.None, 0)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestListingShowsWhatIsPossible(t *testing.T) {
	checked := func(s zt.Set) zt.Set { return zt.With(s, func(s *zt.Set) { s.HealthCheckId = new(zt.HealthCheck) }) }
	r := NewReader(st.Listing(checked(a1), zt.Plain("b", "NEW", "v")), st.Config(nil))
	for want, s := range map[string]zt.Set{
		"a health-check-simple?": checked(a2), "c health-check-simple": checked(zt.A("c", 1)),
		"c set-type?": zt.Plain("c", "NEW", "v"), "c set-type": zt.Plain("c", "BOGUS", "v"),
	} {
		listed := r.listing.FindLike(&s)
		if got := st.Problems(r.Check(r.Read(&s, listed), listed, problem.NoIndex)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSortAgreesWithComparison(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 3))
	for _, n := range []int{2, 13, 3000} {
		changes := make([]zone.Change, n)
		for i := range changes {
			name := fmt.Sprint([]string{"a", "a-", "a.a", "a-long-shared-prefix-"}[random.IntN(4)], random.IntN(n))
			changes[i] = zone.Change{Key: zt.Key(zt.Plain(name, []types.RRType{"A", "TXT"}[random.IntN(2)])), Index: zone.InputIndex(i)}
		}
		want := slices.Clone(changes)
		slices.SortStableFunc(want, func(a, b zone.Change) int { return a.Key.Compare(b.Key) })
		sortChanges(changes)
		if !slices.Equal(changes, want) {
			t.Errorf("%d changes are out of order", n)
		}
	}
}
